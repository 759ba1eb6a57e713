//! PostgreSQL across a network, which a proxy stands in for.

use std::io::{Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::Context;

use crate::bench::{Bench, on};
use crate::load::{Load, Until};
use crate::report;
use crate::rig::median;
use crate::wire::Wire;

/// All else that an acknowledgement waits for takes far less than one such round trip.
const FAR: Duration = Duration::from_millis(20);
const LONE_SUBMITS: usize = 15;
/// Long enough that the key is looked up again.
const QUIET: Duration = Duration::from_millis(600);

impl Bench {
    pub async fn distant(&mut self) -> anyhow::Result<()> {
        let rig = self.rig(&on(&away(self.new_database().await?, Duration::from_millis(5))?)).await?;
        self.beside_postgres(rig, "`distant`: with a round trip of 5 ms to PostgreSQL", 0.8).await
    }

    pub async fn round_trips(&mut self) -> anyhow::Result<()> {
        let mut rig = self.rig(&on(&away(self.new_database().await?, FAR)?)).await?;
        // A statement's first use takes one more.
        rig.acknowledged += Load { connections: 1, ..rig.load.clone() }.run(Until::Processes(8)).await?.len();
        let (mut wire, mut trips) = (Wire::connect(rig.load.server).await?, Vec::new());
        for _ in 0..LONE_SUBMITS {
            tokio::time::sleep(QUIET).await;
            let (request, began) = (rig.load.request(rig.load.new_order(), 0), Instant::now());
            wire.ask(&request).await?;
            trips.push(began.elapsed().div_duration_f64(FAR).floor());
        }
        rig.acknowledged += LONE_SUBMITS;
        report::at_most("`round-trips`: to PostgreSQL, before a lone submit is acknowledged", median(trips), 6.0, "");
        self.finish(rig).await
    }
}

/// It has threads, since the runtime's timers are too coarse.
fn away(mut database: url::Url, round_trip: Duration) -> anyhow::Result<url::Url> {
    let (server, listener) = (database.socket_addrs(|| Some(5432))?, TcpListener::bind("127.0.0.1:0")?);
    database.set_host(Some("127.0.0.1"))?;
    database.set_port(Some(listener.local_addr()?.port())).ok().context("the URL takes no port")?;
    thread::spawn(move || {
        listener.incoming().try_for_each(|client| {
            let (client, server) = (client?, TcpStream::connect(&server[..])?);
            delay(client.try_clone()?, server.try_clone()?, round_trip / 2)?;
            delay(server, client, round_trip / 2)
        })
    });
    Ok(database)
}

fn delay(mut from: TcpStream, mut to: TcpStream, by: Duration) -> std::io::Result<()> {
    to.set_nodelay(true)?;
    let (sent, under_way) = mpsc::channel::<(Instant, Vec<u8>)>();
    thread::spawn(move || {
        let mut buffer = vec![0; 256 << 10];
        while let Ok(length @ 1..) = from.read(&mut buffer) {
            _ = sent.send((Instant::now() + by, buffer[..length].to_vec()));
        }
    });
    thread::spawn(move || {
        for (due, bytes) in under_way {
            thread::sleep(due.saturating_duration_since(Instant::now()));
            _ = to.write_all(&bytes);
        }
        to.shutdown(Shutdown::Both)
    });
    Ok(())
}
