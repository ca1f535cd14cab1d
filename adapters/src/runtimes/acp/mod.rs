//! Any agent that speaks the Agent Client Protocol, and three that are known by name.

mod session;
mod transcript;

use async_trait::async_trait;

pub(super) use self::session::{Ended, is_signed_out, prompt};
use super::Runtime;
use crate::{
    Failure,
    cli::{Exit, Launch, Probe},
    coding::{
        Coding, CodingAgent, Config, Turn, Verdict,
        settings::{MODEL, SKIP_PERMISSIONS, coding_settings},
    },
    settings::Settings,
};

/// `command` and `args` start the agent's ACP server.
macro_rules! acp_runtime {
    ($kind:literal, $label:literal, $command:expr, $args:expr, $description:literal) => {{
        const SETTINGS: Settings = coding_settings!($command, MODEL, SKIP_PERMISSIONS);
        Runtime {
            kind: $kind,
            label: $label,
            description: $description,
            is_local: true,
            adapter: &Coding(Acp { provider: $kind, args: $args, settings: SETTINGS }),
            settings: SETTINGS,
        }
    }};
}

pub(super) const HERMES: Runtime =
    acp_runtime!("hermes_local", "Hermes", Some("hermes"), &["acp"], "Runs Hermes Agent on this machine, over ACP.");
pub(super) const KIMI: Runtime =
    acp_runtime!("kimi_local", "Kimi", Some("kimi"), &["acp"], "Runs Kimi's CLI on this machine, over ACP.");
pub(super) const KIRO: Runtime =
    acp_runtime!("kiro_local", "Kiro", Some("kiro-cli"), &["acp"], "Runs Kiro's CLI on this machine, over ACP.");
pub(super) const ANY: Runtime =
    acp_runtime!("acp", "ACP agent", None, &[], "Runs any agent that speaks the Agent Client Protocol on stdio.");

struct Acp {
    /// The protocol does not say whose model answered, so usage is booked under this name.
    provider: &'static str,
    args: &'static [&'static str],
    settings: Settings,
}

#[async_trait]
impl CodingAgent for Acp {
    fn settings(&self) -> Settings {
        self.settings
    }

    fn oldest_version(&self) -> Option<[u64; 2]> {
        None
    }

    async fn is_signed_out(&self, probe: &Probe, config: &Config) -> bool {
        is_signed_out(probe, self.args, config).await
    }

    /// The id goes in JSON only.
    fn could_be_conversation(&self, _id: &str) -> bool {
        true
    }

    async fn attempt(&self, turn: &Turn<'_>) -> Result<(Exit, Verdict), Failure> {
        let launch = Launch::new(self.args.to_vec());
        let (exit, verdict, Ended { model, tokens }) =
            prompt(turn, launch, turn.config.model.as_deref(), &Default::default()).await?;
        let usage = tokens.report(self.provider, model.as_deref().unwrap_or("unknown"));
        turn.output.send_all(Vec::from_iter(usage)).await;
        Ok((exit, verdict))
    }
}
