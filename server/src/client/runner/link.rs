//! A runner's calls to its server. Each is repeated until a server has answered it.

use std::time::Duration;

use parking_lot::Mutex;
use reqwest::{Method, RequestBuilder};
use serde::{Serialize, de::DeserializeOwned};

use crate::{
    client::{
        api::Api,
        failure::{Failure, Kind, Result},
    },
    machine::protocol::{LeaseTime, code},
};

const FIRST_PAUSE: Duration = Duration::from_millis(100);
const LONGEST_PAUSE: Duration = Duration::from_secs(5);
/// A request on which the server keeps failing is taken to be at fault.
const MOST_SERVER_FAULTS: u32 = 30;

pub struct Link {
    api: Mutex<Api>,
    lease_time: Mutex<LeaseTime>,
}

impl Link {
    pub fn new(api: Api) -> Self {
        Self { api: Mutex::new(api), lease_time: Mutex::new(LeaseTime::of_seconds(60)) }
    }

    pub fn api(&self) -> Api {
        self.api.lock().clone()
    }

    pub fn set_token(&self, token: &str) {
        let mut api = self.api.lock();
        *api = api.with_caller(token, None);
    }

    pub fn lease_time(&self) -> LeaseTime {
        *self.lease_time.lock()
    }

    pub fn set_lease_time(&self, seconds: u32) {
        *self.lease_time.lock() = LeaseTime::of_seconds(seconds);
    }

    pub async fn post<T: DeserializeOwned>(&self, path: &str, body: &impl Serialize) -> Result<T> {
        self.insist(|| self.once(self.api().request(Method::POST, path).map(|request| request.json(body)))).await
    }

    pub async fn get<T: DeserializeOwned>(&self, path: &str) -> Result<T> {
        self.insist(|| self.once(self.api().request(Method::GET, path))).await
    }

    /// A connection that has gone dead is given up on well before the lease ends.
    pub async fn once<T: DeserializeOwned>(&self, request: Result<RequestBuilder>) -> Result<T> {
        let response = self.api().send(request?.timeout(self.lease_time().until_stale())).await?;
        serde_json::from_value(self.api().json(response).await?)
            .map_err(|error| Kind::Failed.because(format!("The server's reply cannot be read: {error}.")))
    }

    /// Fails only if the server has refused the request.
    pub async fn insist<T, Attempt: Future<Output = Result<T>>>(&self, attempt: impl Fn() -> Attempt) -> Result<T> {
        let (mut pause, mut server_faults) = (FIRST_PAUSE, 0);
        loop {
            let failure = match attempt().await {
                Ok(reply) => return Ok(reply),
                Err(failure) => failure,
            };
            server_faults += u32::from(failure.code() == Some("internal"));
            if is_refusal(&failure) || server_faults > MOST_SERVER_FAULTS {
                return Err(failure);
            }
            if pause == FIRST_PAUSE {
                tracing::warn!(%failure, "trying again");
            }
            // Many runners lose a server at the same moment.
            tokio::time::sleep(pause.mul_f64(0.5 + fastrand::f64() / 2.0)).await;
            pause = (pause * 2).min(LONGEST_PAUSE).min(self.lease_time().poll());
        }
    }
}

/// Whether the server will take nothing more from this process.
pub fn is_dismissal(failure: &Failure) -> bool {
    matches!(failure.code(), Some(code::UNKNOWN | code::IN_USE | code::OTHER_VERSION))
}

/// What a proxy says in the server's place passes, unless it is about the request's size or shape.
fn is_refusal(failure: &Failure) -> bool {
    failure.kind == Kind::Invalid
        || (failure.code().is_some() && matches!(failure.kind, Kind::Auth | Kind::NotFound | Kind::Conflict))
}
