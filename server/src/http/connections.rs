//! The accept loop. No client can hold a connection by saying nothing, and no failed accept ends the loop.

use std::convert::Infallible;
use std::io::ErrorKind;
use std::net::SocketAddr;
use std::pin::pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use axum::body::{Body, HttpBody};
use axum::extract::ConnectInfo;
use axum::http::header::CONNECTION;
use axum::http::{HeaderValue, Request};
use axum::response::Response;
use futures_util::TryFutureExt;
use http_body_util::BodyExt;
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
/// A proxy cannot send a submission again that met a closing connection. So at shutdown an open one gets this long for one
/// more request, whose answer closes it.
const LAST_REQUEST_WITHIN: Duration = Duration::from_secs(1);

pub trait Routes:
    Service<Request<Body>, Response = Response, Error = Infallible, Future: Send> + Clone + Send + Sync + 'static
{
}

impl<S: Service<Request<Body>, Response = Response, Error = Infallible, Future: Send> + Clone + Send + Sync + 'static>
    Routes for S
{
}

/// Returns after `shutdown`, once the requests under way have their answers.
pub async fn serve(listener: TcpListener, routes: impl Routes, shutdown: CancellationToken) {
    let connections = TaskTracker::new();
    // A token each, or every connection would contend for one lock whenever it wakes.
    let take =
        |stream, peer| _ = connections.spawn(serve_connection(stream, peer, routes.clone(), shutdown.child_token()));
    while let Some(accepted) = shutdown.run_until_cancelled(listener.accept()).await {
        match accepted {
            Ok((stream, peer)) => take(stream, peer),
            Err(error) if matches!(error.kind(), ErrorKind::ConnectionAborted | ErrorKind::ConnectionReset) => {}
            Err(error) => {
                tracing::error!(%error, "cannot accept a connection; if too many files are open, raise that limit");
                sleep(ACCEPT_PAUSE).await;
            }
        }
    }
    // The system would reset those that it has accepted for us, whose requests may be on their way.
    let last = listener.into_std().map(|listener| Vec::from_iter(std::iter::from_fn(|| listener.accept().ok())));
    for (stream, peer) in last.unwrap_or_default() {
        _ = stream.set_nonblocking(true).and_then(|()| TcpStream::from_std(stream)).map(|stream| take(stream, peer));
    }
    connections.close();
    if timeout(SHUTDOWN_GRACE, connections.wait()).await.is_err() {
        tracing::warn!(connections = connections.len(), "stopping without waiting longer for slow clients");
    }
}

/// An error here is a client that hung up or spoke no HTTP, which is nothing for the log.
async fn serve_connection(mut stream: TcpStream, peer: SocketAddr, routes: impl Routes, shutdown: CancellationToken) {
    _ = stream.set_nodelay(true);
    let service = service_fn(|mut request: Request<Incoming>| {
        request.extensions_mut().insert(ConnectInfo(peer));
        let (length, read) = (request.body().size_hint().exact(), Arc::new(AtomicU64::new(0)));
        let request = request.map(|body| counted(body, read.clone()));
        let shutdown = &shutdown;
        routes.clone().call(request).map_ok(move |mut response| {
            // A body left unread ends the connection. Unless told so, a client sends its next request into it.
            let is_cut_short = !response.status().is_success() && length != Some(read.load(Ordering::Relaxed));
            if is_cut_short || shutdown.is_cancelled() {
                response.headers_mut().insert(CONNECTION, HeaderValue::from_static("close"));
            }
            response
        })
    });
    {
        let (mut http, timer) = (http1::Builder::new(), HeadTimer::default());
        http.timer(timer.clone()).header_read_timeout(IDLE_TIMEOUT).max_header_size(MAX_HEAD_BYTES);
        http.max_buf_size(MAX_BUFFER_BYTES);
        let counted = InspectReader::new(&mut stream, move |bytes| timer.count(bytes));
        let mut connection = pin!(http.serve_connection(TokioIo::new(counted), service));
        if shutdown.run_until_cancelled(connection.as_mut()).await.is_none()
            && timeout(LAST_REQUEST_WITHIN, connection.as_mut()).await.is_err()
        {
            connection.as_mut().graceful_shutdown();
            _ = connection.await;
        }
    }
    // Closing with bytes unread resets the connection, and the client would see that instead of its 413 or 401.
    _ = stream.shutdown().await;
    shutdown.run_until_cancelled(timeout(LINGER, tokio::io::copy(&mut stream, &mut tokio::io::sink()))).await;
}

fn counted(body: Incoming, read: Arc<AtomicU64>) -> Body {
    Body::new(body.inspect_frame(move |frame| {
        read.fetch_add(frame.data_ref().map_or(0, |data| data.len() as u64), Ordering::Relaxed);
    }))
}
