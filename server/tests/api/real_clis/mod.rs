//! The real agent CLIs at work, with a mock for their model. These take minutes; `--skip real_clis` leaves them out.

/// Makes a confined test of each scenario, which is given the company, the mock and the CLI.
macro_rules! scenarios {
    ($cli:ident: $($source:ident::$scenario:ident),* $(,)?) => {$(
        #[test]
        fn $scenario() {
            use crate::{harness::*, real_clis::$source};
            let path = concat!(module_path!(), "::", stringify!($scenario));
            run_confined(path, Engine::Sqlite, async |acme, model| $source::$scenario(acme, model, AgentCli::$cli).await);
        }
    )*};
}

/// What every CLI must do, and then what this one does besides.
macro_rules! conformance {
    ($module:ident, $cli:ident $(, $extra:ident)*) => {
        mod $module {
            scenarios!($cli:
                common::works_resumes_and_falls_back_with_every_token_booked_once,
                common::a_wrong_key_is_an_authentication_failure,
                common::too_many_calls_are_a_rate_limit,
                common::an_empty_account_is_told_from_a_rate_limit,
                common::a_conversation_that_cannot_go_on_is_reported_as_such,
                ceiling::a_budget_is_a_ceiling_and_the_key_stays_hidden,
                common::a_cancel_leaves_no_process,
                common::its_version_and_login_are_detected,
                $(particular::$extra,)*
            );
        }
    };
}

pub mod common;

mod ceiling;
mod particular;

conformance!(
    claude,
    Claude,
    builds_and_commits_in_the_sandbox,
    builds_and_commits_as_on_the_oldest_kernel,
    a_subagent_is_booked_once,
    a_margin_stops_an_endless_loop_that_the_gateway_does_not_carry
);
conformance!(
    codex,
    Codex,
    builds_and_commits_in_the_sandbox,
    a_margin_stops_an_endless_loop_that_the_gateway_does_not_carry
);
conformance!(gemini, Gemini, a_subagent_is_booked_once);
conformance!(opencode, OpenCode, a_subagent_is_booked_once, works_and_resumes_as_any_acp_agent);
conformance!(pi, Pi, a_silent_model_meets_the_inactivity_limit);
conformance!(copilot, Copilot, a_subagent_is_booked_once, works_with_an_openai_compatible_server);
