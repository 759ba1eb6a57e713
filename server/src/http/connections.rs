//! The accept loop. No client can hold a connection by saying nothing, and no failed accept ends the loop.

use std::io::ErrorKind;
use std::net::SocketAddr;
use std::pin::pin;
use std::time::Duration;

use axum::Router;
use axum::extract::ConnectInfo;
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::TokioIo;
use tokio::io::AsyncWriteExt;
use tokio::net::{TcpListener, TcpStream};
use tokio::time::{sleep, timeout};
use tokio_util::io::InspectReader;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;
use tower::Service;

use super::head_timer::{HeadTimer, IDLE_TIMEOUT};

/// Of the request line and headers. Other programs on this host add their cookies to ours.
const MAX_HEAD_BYTES: usize = 64 << 10;
/// Little more than a head. With the default, each upload under way holds two megabytes in its buffers.
const MAX_BUFFER_BYTES: usize = MAX_HEAD_BYTES + (4 << 10);
/// Time for other connections to close when file descriptors have run out.
const ACCEPT_PAUSE: Duration = Duration::from_millis(250);
/// Time for a refused client to finish sending and read the refusal.
const LINGER: Duration = Duration::from_secs(5);
/// Time for requests under way to finish at shutdown.
const SHUTDOWN_GRACE: Duration = Duration::from_secs(10);

/// Returns after `shutdown`, once the requests under way have their answers.
pub async fn serve(listener: TcpListener, router: Router, shutdown: CancellationToken) {
    let connections = TaskTracker::new();
    while let Some(accepted) = shutdown.run_until_cancelled(listener.accept()).await {
        match accepted {
            // A token each, or every connection would contend for one lock whenever it wakes.
            Ok((stream, peer)) => {
                _ = connections.spawn(serve_connection(stream, peer, router.clone(), shutdown.child_token()))
            }
            Err(error) if matches!(error.kind(), ErrorKind::ConnectionAborted | ErrorKind::ConnectionReset) => {}
            Err(error) => {
                tracing::error!(%error, "cannot accept a connection; if too many files are open, raise that limit");
                sleep(ACCEPT_PAUSE).await;
            }
        }
    }
    drop(listener);
    connections.close();
    if timeout(SHUTDOWN_GRACE, connections.wait()).await.is_err() {
        tracing::warn!(connections = connections.len(), "stopping without waiting longer for slow clients");
    }
}

/// An error here is a client that hung up or spoke no HTTP, which is nothing for the log.
async fn serve_connection(mut stream: TcpStream, peer: SocketAddr, router: Router, shutdown: CancellationToken) {
    _ = stream.set_nodelay(true);
    let service = service_fn(move |mut request: hyper::Request<Incoming>| {
        request.extensions_mut().insert(ConnectInfo(peer));
        router.clone().call(request)
    });
    {
        let (mut http, timer) = (http1::Builder::new(), HeadTimer::default());
        http.timer(timer.clone()).header_read_timeout(IDLE_TIMEOUT).max_header_size(MAX_HEAD_BYTES);
        http.max_buf_size(MAX_BUFFER_BYTES);
        let counted = InspectReader::new(&mut stream, move |bytes| timer.count(bytes));
        let mut connection = pin!(http.serve_connection(TokioIo::new(counted), service));
        if shutdown.run_until_cancelled(connection.as_mut()).await.is_none() {
            connection.as_mut().graceful_shutdown();
            _ = connection.await;
        }
    }
    // Closing with bytes unread resets the connection, and the client would see that instead of its 413 or 401.
    _ = stream.shutdown().await;
    shutdown.run_until_cancelled(timeout(LINGER, tokio::io::copy(&mut stream, &mut tokio::io::sink()))).await;
}
