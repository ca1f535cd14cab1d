use super::prelude::*;
use crate::{domain::runs::servers, store::Peer};

routes! { "Server":
    /// List the live servers that share the database, the oldest first
    GET "/servers" Instance => list_servers;
}

#[apply(view)]
struct LiveServer {
    /// It is new at each start.
    id: ServerId,
    name: String,
    version: String,
    status: ServerStatus,
    /// How many runs it has now.
    runs: usize,
    max_runs: u32,
    started_at: Timestamp,
    /// Whether it is the one that answered.
    is_this_one: bool,
}

#[derive(serde::Serialize, utoipa::ToSchema)]
#[serde(rename_all = "snake_case")]
enum ServerStatus {
    Online,
    /// It finishes its runs, and starts no more.
    Draining,
    /// It has not been heard from for some seconds. If that lasts, the others take over its runs.
    Silent,
}

async fn list_servers(caller: Caller) -> Result<Vec<LiveServer>> {
    let (db, cluster) = (caller.db(), caller.db().cluster());
    let mut all = cluster.others().await?;
    all.push(cluster.servers()[0].clone());
    all.sort_by_key(|server| server.id);
    let busy: Vec<ServerId> = db.column(servers::executing(), run::Column::ServerId).await?;
    let show = |Peer { id, name, version, max_runs, started_at, is_responsive, .. }| LiveServer {
        id,
        name,
        version,
        status: match (is_responsive, max_runs) {
            (false, _) => ServerStatus::Silent,
            (true, 0) => ServerStatus::Draining,
            (true, _) => ServerStatus::Online,
        },
        runs: busy.iter().filter(|server| **server == id).count(),
        max_runs,
        started_at,
        is_this_one: id == cluster.id,
    };
    Ok(all.into_iter().map(show).collect())
}
