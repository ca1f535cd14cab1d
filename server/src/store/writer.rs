//! The threads that run writes. A company's writes always go to the same one, and those that wait share a commit.

use std::{any::Any, io, iter, panic::AssertUnwindSafe, rc::Rc, sync::Arc, sync::mpsc as queue, thread};

use futures_util::{FutureExt, future::LocalBoxFuture};
use holdco_entities::CompanyId;
use tokio::{
    runtime::Handle,
    sync::{mpsc, oneshot},
};
use tracing::{Instrument, Span};

use super::{Actor, Db, Feed, Signal, Tx, activity, cluster::Notice, db::TransactionSource, search, tx::Effects};
use crate::error::{Error, Result};

/// Bounds how long the first write of a batch waits for its answer.
const WRITES_PER_COMMIT: usize = 64;

/// An operation's value, with its type erased so that the write path is compiled once.
type Outcome = Result<Box<dyn Any + Send>>;
type Operation = Box<dyn for<'tx> FnOnce(&'tx mut Tx) -> LocalBoxFuture<'tx, Outcome> + Send>;

struct Job {
    actor: Actor,
    company: CompanyId,
    span: Span,
    operation: Operation,
    reply: oneshot::Sender<Outcome>,
}

pub(super) struct Writer {
    lanes: Vec<queue::Sender<Job>>,
}

impl Writer {
    pub fn start(
        sources: Vec<TransactionSource>,
        feed: &Arc<Feed>,
        signals: &mpsc::UnboundedSender<Signal>,
    ) -> io::Result<Self> {
        let lanes = sources.into_iter().map(|source| {
            let (sender, jobs) = queue::channel();
            let lane = Lane { source, feed: feed.clone(), signals: signals.clone() };
            let runtime = Handle::current();
            // Unoptimised builds nest large futures, so the default stack is tight.
            let thread = thread::Builder::new().name("writer".into()).stack_size(16 << 20);
            thread.spawn(move || lane.serve(&jobs, &runtime)).map(|_| sender)
        });
        Ok(Self { lanes: lanes.collect::<io::Result<_>>()? })
    }

    pub async fn submit<T, F>(&self, actor: Actor, company: CompanyId, operation: F) -> Result<T>
    where
        T: Send + 'static,
        F: AsyncFnOnce(&mut Tx) -> Result<T> + Send + 'static,
    {
        let erased: Operation = Box::new(|tx| Box::pin(async move { Ok(Box::new(operation(tx).await?) as _) }));
        let value = self.submit_erased(actor, company, erased).await?;
        Ok(*value.downcast().expect("the value is the operation's"))
    }

    async fn submit_erased(&self, actor: Actor, company: CompanyId, operation: Operation) -> Outcome {
        let (reply, answer) = oneshot::channel();
        let job = Job { actor, company, span: Span::current(), operation, reply };
        let lane = company.0.as_u128() % self.lanes.len() as u128;
        let stopped = || Error::internal("the writer has stopped");
        self.lanes[lane as usize].send(job).map_err(|_| stopped())?;
        answer.await.map_err(|_| stopped())?
    }
}

struct Lane {
    source: TransactionSource,
    feed: Arc<Feed>,
    signals: mpsc::UnboundedSender<Signal>,
}

impl Lane {
    fn serve(self, queue: &queue::Receiver<Job>, runtime: &Handle) {
        while let Ok(first) = queue.recv() {
            let mut waiting: Vec<_> = iter::once(first).chain(queue.try_iter()).take(WRITES_PER_COMMIT).collect();
            while let Some(company) = waiting.first().map(|job| job.company) {
                let batch = waiting.extract_if(.., |job| job.company == company).collect();
                runtime.block_on(self.commit(company, batch));
            }
        }
        // A PostgreSQL pool needs the runtime to close.
        let _runtime = runtime.enter();
        drop(self);
    }

    async fn commit(&self, company: CompanyId, jobs: Vec<Job>) {
        let mut batch = Batch { jobs: jobs.into_iter(), answers: Vec::new() };
        let outcome = self.transact(company, &mut batch).await.map(|effects| {
            let logs = effects.activity.chunk_by(|a, b| a.company_id == b.company_id).filter_map(<[_]>::last);
            let grown = logs.map(|row| Notice::Grown(row.company_id, row.seq));
            self.source.cluster().announce(grown.chain(effects.signals.iter().copied().map(Notice::Signal)));
            self.feed.publish_activity(effects.activity);
            for signal in effects.signals {
                // Nobody listens once the heartbeat has shut down.
                let _ = self.signals.send(signal);
            }
        });
        // A caller may have gone away.
        for (reply, result) in batch.answers {
            drop(reply.send(result.and_then(|value| outcome.clone().map(|()| value))));
        }
        for job in batch.jobs {
            drop(job.reply.send(outcome.clone().and(Err(Error::not_found("company", company)))));
        }
    }

    async fn transact(&self, company: CompanyId, batch: &mut Batch) -> Result<Effects> {
        let db = Rc::new(self.source.begin().await?);
        let work = batch.run(&db, company).await;
        Rc::into_inner(db).expect("no operation outlives its batch").finish(work).await
    }
}

struct Batch {
    jobs: std::vec::IntoIter<Job>,
    answers: Vec<(oneshot::Sender<Outcome>, Outcome)>,
}

impl Batch {
    async fn run(&mut self, db: &Rc<Db>, company: CompanyId) -> Result<Effects> {
        let head = activity::lock_head(db, company).await?;
        let alone = self.jobs.len() == 1;
        let mut all = Effects::default();
        while !all.company_erased && self.jobs.len() > 0 {
            if !alone {
                db.execute_sql("SAVEPOINT operation").await?;
            }
            let Some(job) = self.jobs.next() else { break };
            let mut tx = Tx::new(db.clone(), job.actor, company, head.seq);
            let result = AssertUnwindSafe((job.operation)(&mut tx)).catch_unwind().instrument(job.span).await;
            let result = result.unwrap_or_else(|_| Err(Error::internal("an operation panicked")));
            let failure = result.as_ref().err().cloned();
            self.answers.push((job.reply, result));
            if failure.is_none() {
                let effects = tx.into_effects();
                all.activity.extend(effects.activity);
                all.index.extend(effects.index);
                all.signals.extend(effects.signals);
                all.company_erased = effects.company_erased;
            } else if alone {
                return Err(Error::internal("rolled back"));
            } else {
                // At a full disk SQLite ends the whole transaction, and the others must hear that cause.
                let cause = failure.filter(|failure| !failure.is_refusal());
                db.execute_sql("ROLLBACK TO operation").await.map_err(|error| cause.unwrap_or(error))?;
            }
            if !alone {
                db.execute_sql("RELEASE operation").await?;
            }
        }
        if all.company_erased {
            all.activity.retain(|row| row.company_id != company);
            all.index.clear();
        }
        search::apply(db, &all.index).await?;
        activity::append(db, &head, &mut all.activity).await?;
        Ok(all)
    }
}
