use super::prelude::*;

routes! { "Server":
    /// Say whether the agents on this server are confined
    GET "/sandbox" Member => get_sandbox;
}

#[derive(serde::Serialize, utoipa::ToSchema)]
#[serde(rename_all = "snake_case")]
enum SandboxState {
    On,
    /// The operator turned it off.
    Off,
    /// This machine cannot confine, so local runs wait.
    Unavailable,
}

#[apply(view)]
struct SandboxStatus {
    state: SandboxState,
    /// The same in words, with what to do about it.
    detail: String,
    /// What this machine does less well than the newest would.
    shortfalls: Vec<&'static str>,
}

async fn get_sandbox(caller: Caller) -> Result<Json<SandboxStatus>> {
    let sandbox = &caller.app.settings().sandbox;
    let (state, detail, shortfalls) = match sandbox.obstacle() {
        Some(obstacle) => (SandboxState::Unavailable, obstacle, Vec::new()),
        None if sandbox.is_off => {
            let detail =
                "The sandbox is off. A local agent can read and change all that the server can, its own budget too.";
            (SandboxState::Off, detail.into(), Vec::new())
        }
        None => {
            (SandboxState::On, format!("Local agents are confined by {}.", sandbox.mechanism()), sandbox.shortfalls())
        }
    };
    Ok(Json(SandboxStatus { state, detail, shortfalls }))
}
