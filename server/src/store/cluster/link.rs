//! A server's standing connection to PostgreSQL. Over it the server gives signs of life, and sends and hears notices.
//! When it breaks, the database counts as lost.

use std::{mem, sync::Arc, time::Duration};

use holdco_entities::ServerId;
use parking_lot::Mutex;
use sea_orm::sqlx::{self, postgres::PgListener};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tokio::{
    sync::mpsc,
    task::JoinHandle,
    time::{Instant, sleep, sleep_until, timeout},
};
use tokio_util::sync::{CancellationToken, DropGuard};

use super::{
    Cluster, Notice, leases,
    registry::{self, BEAT},
    streams::Piece,
};
use crate::{
    error::{Error, Result},
    store::{Feed, FeedEvent, Signal, postgres::Postgres},
};

const CHANNEL: &str = "holdco";
/// A payload holds 8,000 bytes.
const NOTICES_PER_PAYLOAD: usize = 20;
const RETRY: Duration = Duration::from_millis(250);
/// How long the database may take to answer before it counts as lost.
const PATIENCE: Duration = Duration::from_secs(8);

/// Dropping it takes the server off the list.
pub struct Link {
    task: JoinHandle<()>,
    closing: DropGuard,
}

struct Keeper {
    cluster: Arc<Cluster>,
    postgres: Arc<Postgres>,
    feed: Arc<Feed>,
    signals: mpsc::UnboundedSender<Signal>,
    closing: CancellationToken,
    /// When the last sign of life that arrived was sent.
    renewed: Mutex<Instant>,
}

impl Link {
    /// Connects, and begins once `join` has registered the server. SQLite needs no link.
    pub(in crate::store) async fn open(
        cluster: &Arc<Cluster>,
        feed: &Arc<Feed>,
        signals: &mpsc::UnboundedSender<Signal>,
        join: impl Future<Output = anyhow::Result<()>>,
    ) -> anyhow::Result<Option<Self>> {
        let Some(postgres) = cluster.postgres.clone() else { return join.await.map(|()| None) };
        let closing = CancellationToken::new();
        let keeper = Keeper {
            cluster: cluster.clone(),
            postgres,
            feed: feed.clone(),
            signals: signals.clone(),
            closing: closing.clone(),
            renewed: Mutex::new(Instant::now()),
        };
        let mut listener = keeper.connect().await?;
        join.await?;
        keeper.greet(&mut listener).await?;
        let task = tokio::spawn(async move {
            tokio::select! {
                () = keeper.keep(listener) => {}
                () = keeper.watch_the_time() => {}
            }
        });
        Ok(Some(Self { task, closing: closing.drop_guard() }))
    }

    pub async fn close(self) {
        drop(self.closing);
        if let Err(error) = self.task.await {
            tracing::error!(%error, "cannot leave the other servers");
        }
    }
}

impl Keeper {
    async fn keep(&self, mut listener: PgListener) {
        while let Err(error) = self.serve(&mut listener).await {
            self.postgres.lose();
            tracing::error!(%error, "lost the database; requests get 503 until it is back");
            let Some(new) = self.closing.run_until_cancelled(self.reconnect()).await else { return };
            listener = new;
            self.postgres.regain();
            tracing::warn!("the database is back");
        }
    }

    /// Gives up this server's work a little before the others would take it over.
    async fn watch_the_time(&self) {
        loop {
            sleep(RETRY).await;
            if self.renewed.lock().elapsed() > self.cluster.timeout * 3 / 4 {
                let state = self.cluster.state.lock();
                state.term.cancel();
                if !state.others.is_empty() && !state.tenure.is_cancelled() {
                    tracing::error!("cut off from the database for too long; stopping the runs");
                    state.tenure.cancel();
                }
            }
        }
    }

    async fn connect(&self) -> Result<PgListener> {
        let mut listener = self.postgres.listener(&registry::connection_name(self.cluster.id)).await?;
        listener.listen(CHANNEL).await?;
        Ok(listener)
    }

    async fn reconnect(&self) -> PgListener {
        loop {
            let attempt = async {
                let mut listener = self.connect().await?;
                self.greet(&mut listener).await.map(|()| listener)
            };
            let began = Instant::now();
            match timeout(PATIENCE, attempt).await {
                Ok(Ok(listener)) => return listener,
                _ => sleep_until(began + RETRY).await,
            }
        }
    }

    async fn greet(&self, listener: &mut PgListener) -> Result<()> {
        self.beat(listener).await?;
        self.notify(listener, &[Notice::Presence]).await
    }

    /// Returns `Ok` once the server has left.
    async fn serve(&self, listener: &mut PgListener) -> Result<()> {
        loop {
            in_time(self.send_news(listener)).await?;
            let next_beat = *self.renewed.lock() + BEAT;
            let has_changed = tokio::select! {
                () = self.closing.cancelled() => return in_time(self.leave(listener)).await,
                () = sleep_until(next_beat) => true,
                () = self.cluster.has_news.notified() => false,
                heard = listener.try_recv() => {
                    let heard = heard?.ok_or_else(|| Error::internal("the database closed the connection"))?;
                    self.take_in(heard.payload())
                }
            };
            if has_changed {
                in_time(self.beat(listener)).await?;
            }
        }
    }

    async fn beat(&self, listener: &mut PgListener) -> Result<()> {
        let began = Instant::now();
        let was_alive = registry::renew(&mut *listener, &self.cluster).await?;
        let others = registry::others(listener, self.cluster.id).await?;
        *self.renewed.lock() = began;
        let state = &mut *self.cluster.state.lock();
        state.others = others;
        if !was_alive {
            state.term.cancel();
        }
        for token in [&mut state.term, &mut state.tenure] {
            if token.is_cancelled() {
                *token = CancellationToken::new();
            }
        }
        Ok(())
    }

    async fn send_news(&self, listener: &mut PgListener) -> Result<()> {
        let (notices, released) = {
            let mut state = self.cluster.state.lock();
            (mem::take(&mut state.outbox), state.released.clone())
        };
        if !released.is_empty() {
            let locked = leases::release(&mut *listener, &released).await?;
            self.cluster.state.lock().released.retain(|token| locked.contains(token) || !released.contains(token));
        }
        if notices.contains(&Notice::Presence) {
            self.beat(listener).await?;
        }
        self.notify(listener, &notices).await?;
        let pieces = self.cluster.state.lock().streams.take_unsent();
        for piece in pieces {
            self.notify(listener, &[piece]).await?;
        }
        Ok(())
    }

    async fn notify(&self, listener: &mut PgListener, notices: &[impl Serialize + Sync]) -> Result<()> {
        for notices in notices.chunks(NOTICES_PER_PAYLOAD) {
            let payload = serde_json::to_string(&(self.cluster.id, notices))?;
            sqlx::query("SELECT pg_notify($1, $2)").bind(CHANNEL).bind(payload).execute(&mut *listener).await?;
        }
        Ok(())
    }

    async fn leave(&self, listener: &mut PgListener) -> Result<()> {
        self.send_news(listener).await?;
        registry::retire(&mut *listener, self.cluster.id).await?;
        self.notify(listener, &[Notice::Presence]).await
    }

    /// Returns whether the list of servers has changed. What only a newer version understands is passed over.
    fn take_in(&self, payload: &str) -> bool {
        let payload = serde_json::from_str::<(ServerId, Vec<Value>)>(payload).ok();
        let Some((sender, notices)) = payload.filter(|(sender, _)| *sender != self.cluster.id) else { return false };
        for piece in notices.iter().flat_map(Piece::deserialize) {
            if let Some((company, message)) = self.cluster.state.lock().streams.receive(sender, piece) {
                self.feed.publish_stream(company, message.into());
            }
        }
        let mut has_changed = false;
        for notice in notices.into_iter().flat_map(serde_json::from_value::<Notice>) {
            match notice {
                Notice::Signal(signal) => {
                    // Nobody listens once the heartbeat has shut down.
                    let _ = self.signals.send(signal);
                }
                Notice::Grown(company, seq) => self.feed.publish(company, FeedEvent::Grown(seq)),
                Notice::Output(company, output) => self.feed.publish(company, FeedEvent::RunOutput(output)),
                Notice::Presence => has_changed = true,
            }
        }
        has_changed
    }
}

async fn in_time(work: impl Future<Output = Result<()>>) -> Result<()> {
    timeout(PATIENCE, work).await.map_err(|_| Error::internal("the database does not answer"))?
}
