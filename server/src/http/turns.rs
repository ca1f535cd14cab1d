//! Fair queueing. Each agent has a few requests under way at a time, and its others wait in a queue of its own. So one
//! that floods the API delays itself, is refused nothing, and has few requests ahead of anyone else's.

use std::{collections::HashMap, pin::pin, sync::Arc, time::Duration};

use holdco_entities::AgentId;
use parking_lot::Mutex;
use tokio::{sync::Semaphore, task::yield_now, time::timeout};

/// Enough for an agent's writes to share a commit.
const AT_A_TIME: usize = 8;
/// A request that takes longer waits for something, such as a plugin or its own upload, and gives up its place.
const LONGEST_TURN: Duration = Duration::from_secs(1);

#[derive(Default)]
pub struct Turns(Mutex<HashMap<AgentId, Arc<Semaphore>>>);

impl Turns {
    pub async fn take<T>(&self, agent: AgentId, request: impl Future<Output = T>) -> T {
        let queue = self.0.lock().entry(agent).or_insert_with(|| Semaphore::new(AT_A_TIME).into()).clone();
        let turn = queue.acquire().await;
        // A read of SQLite never yields, so without this a flood of reads would never be seen to overlap. It takes a
        // task of its own, because actix polls a request again at once, which would end a plain yield.
        tokio::spawn(yield_now()).await.ok();
        let mut request = pin!(request);
        if let Ok(answer) = timeout(LONGEST_TURN, &mut request).await {
            return answer;
        }
        drop(turn);
        request.await
    }
}

#[cfg(test)]
mod tests {
    use std::{cell::RefCell, future::pending};

    use futures_util::future::{join, join_all};

    use super::*;

    #[tokio::test]
    async fn another_agent_passes_a_flood_which_is_answered_in_full() {
        let (turns, served) = (Turns::default(), RefCell::new(Vec::new()));
        let [flooding, other] = [(); 2].map(|()| AgentId::generate());
        let request = async |agent| turns.take(agent, async { served.borrow_mut().push(agent) }).await;
        join(join_all((0..25).map(|_| request(flooding))), request(other)).await;

        let served = served.into_inner();
        assert_eq!(served.len(), 26);
        assert!(served.iter().position(|agent| *agent == other).unwrap() < 25, "{served:?}");
    }

    #[tokio::test]
    async fn requests_that_hang_do_not_keep_an_agent_out() {
        let (turns, agent) = (Turns::default(), AgentId::generate());
        tokio::select! {
            biased;
            _ = join_all((0..AT_A_TIME).map(|_| turns.take(agent, pending::<()>()))) => unreachable!(),
            answer = turns.take(agent, async { "answered" }) => assert_eq!(answer, "answered"),
        }
    }
}
