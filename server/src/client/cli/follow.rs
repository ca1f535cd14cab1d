//! `--follow`: looks again whenever the company's event stream says that something has changed.

use std::time::Duration;

use reqwest::Method;
use tokio::time::{sleep, timeout};

use super::terminal;
use crate::client::{
    failure::{Kind, Result},
    session::Session,
};

/// A burst of events leads to one look.
const BURST: Duration = Duration::from_millis(100);
const RETRY: Duration = Duration::from_secs(1);

/// Calls `look` until it says that it is done. It keeps its own place, so a restart of the server loses nothing.
pub async fn follow(session: &Session, mut look: impl AsyncFnMut() -> Result<bool>) -> Result<()> {
    let path = session.in_company("/companies/{companyId}/events").await?;
    let mut is_away = false;
    loop {
        let listened: Result<bool> = async {
            // Opened before the first look, so that nothing falls between the two.
            let mut events = session.api.respond(Method::GET, &path, None).await?;
            is_away = false;
            while !look().await? {
                let mut has_news = async || matches!(events.chunk().await, Ok(Some(_)));
                if !has_news().await {
                    return Ok(false);
                }
                timeout(BURST, async { while has_news().await {} }).await.ok();
            }
            Ok(true)
        }
        .await;
        match listened {
            Ok(true) => return Ok(()),
            Err(failure) if failure.kind != Kind::Network => return Err(failure),
            Err(failure) if !is_away => {
                terminal::note(&format!("{failure} Trying again."));
                is_away = true;
            }
            _ => {}
        }
        sleep(RETRY).await;
    }
}
