//! Moves the output of ended runs to the bucket. It has a task of its own, so a slow bucket holds up no sweep.

use std::{sync::Arc, time::Duration};

use crate::app::App;

const REST: Duration = Duration::from_secs(1);
const REST_AFTER_FAILURE: Duration = Duration::from_secs(10);

pub async fn run(app: Arc<App>) {
    app.stopping.run_until_cancelled(archive(&app)).await;
}

async fn archive(app: &App) {
    loop {
        match app.store.run_logs.archive_one().await {
            Ok(true) => {}
            Ok(false) => tokio::time::sleep(REST).await,
            Err(error) => {
                tracing::warn!(%error, "cannot move run output to the bucket; it stays in the database until then");
                tokio::time::sleep(REST_AFTER_FAILURE).await;
            }
        }
    }
}
