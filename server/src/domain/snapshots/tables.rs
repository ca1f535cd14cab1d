//! Which tables a snapshot holds. A test fails for a table that is in neither list.

use holdco_entities::*;

use crate::store::Table;

pub const LOG: &str = "activity";

/// Most bytes are encrypted values or hashes of tokens, so only these columns of bytes ever leave.
pub const PLAIN_BYTES: [(&str, &str); 1] = [("skill_files", "content")];

/// Each with the reason.
pub const LEFT_OUT: &[(&str, &str)] = &[
    ("activity_heads", "is in the manifest"),
    ("users", "is in the manifest, for the company's people and without their passwords"),
    ("credentials", "holds credentials"),
    ("invitations", "holds credentials"),
    ("secret_versions", "holds the values of secrets"),
    ("provider_accounts", "holds provider keys"),
    ("reservations", "belongs to calls that are under way"),
    ("destinations", "holds addresses that are credentials"),
    ("deliveries", "belongs to destinations"),
    ("attention_marks", "belongs to destinations"),
    ("conversations", "names files of the agent CLIs on the old machine"),
    ("runner_leases", "holds the tokens of live runs"),
    ("runner_topics", "names files on the runners"),
    ("idempotency_keys", "holds replies, which may hold tokens"),
    ("routine_delivery_keys", "belongs to webhook secrets"),
    ("progress_counts", "is counted again"),
    ("tree_costs", "is counted again"),
    ("plugins", "belongs to the server"),
    ("plugin_logs", "belongs to the server"),
    ("plugin_job_runs", "belongs to the server"),
    ("plugin_settings", "belongs to the old server's plugins, and may hold credentials"),
    ("plugin_state", "belongs to the old server's plugins, and may hold credentials"),
    ("plugin_entities", "belongs to the old server's plugins, and may hold credentials"),
    ("search_entries", "is built again"),
    ("run_output", "is in the files of run output"),
    ("servers", "belongs to the installation"),
    ("leases", "belongs to servers"),
    ("loose_files", "names files that belong to no record"),
    ("master_keys", "belongs to the installation"),
    ("guesses", "belongs to the installation"),
    ("schema_versions", "belongs to the database"),
];

/// In the order of the archive. The company comes first, since all others refer to it.
pub fn carried() -> Vec<Table> {
    macro_rules! tables {
        ($($table:ident),+ $(,)?) => { vec![$(Table::of::<$table::Entity>()),+] };
    }
    tables![
        company,
        membership,
        goal,
        project,
        milestone,
        project_note,
        runner,
        agent,
        skill,
        skill_file,
        secret,
        label,
        issue,
        issue_blocker,
        issue_label,
        comment,
        document,
        revision,
        attachment,
        subscription,
        interaction,
        squad,
        workspace,
        working_tree,
        merge,
        check_output,
        merge_total,
        chat,
        chat_message,
        approval,
        approval_issue,
        approval_comment,
        routine,
        routine_trigger,
        routine_run,
        routine_payload,
        run,
        run_result,
        cost_event,
        cost_total,
        policy,
        incident,
        tally,
        activity,
    ]
}
