//! What follows the end of a merge: the issue is done, goes back to be mended, or goes to the board.

use holdco_entities::{MergeStatus::*, merge::Model};

use super::{figures, queue};
use crate::domain::{
    agents,
    issues::{self, landing},
    prelude::*,
    workspaces::{self, trees},
};

const MOST_QUOTED_BYTES: usize = 6000;

/// For a merge whose `after.status` says how its work arrived. Returns the stored file that is no longer needed.
pub async fn succeed(tx: &mut Tx, before: &Model, after: Model) -> Result<Option<AttachmentId>> {
    let merge = queue::end(tx, before, Model { problem: None, ..after }).await?;
    let issue: issue::Model = tx.load(merge.issue_id).await?;
    let Some(tree) = trees::of_issue(tx, &issue).await? else {
        return landing::close(tx, &issue, None).await.map(|()| None);
    };
    let mut rest = working_tree::Model { lent_by: None, failures: 0, used_at: tx.now, ..tree.clone() };
    match merge.status {
        Skipped => {}
        Pushed => rest.pushed_commit.clone_from(&merge.head_commit),
        _ => (rest.has_work, rest.pack_id, rest.is_open) = (false, None, false),
    }
    if matches!(merge.status, Landed | Pushed | Checked) {
        rest.counted_micros = figures::count_success(tx, &tree).await?;
    }
    tx.save(&tree, &rest).await?;
    let owner = workspaces::of_issue(tx, &issue).await?.and_then(|workspace| lender(&workspace, &issue, &tree));
    landing::close(tx, &issue, owner).await?;
    let unused = tree.pack_id.filter(|_| rest.pack_id.is_none());
    tx.release_files(unused.as_slice()).await?;
    Ok(unused)
}

/// The board's way to close an issue without its work. The work stays in its tree.
pub async fn skip(tx: &mut Tx, id: MergeId) -> Result<Model> {
    let merge = queue::load_unfinished(tx, id).await?;
    // One that cannot find out whether it has landed is left to the board's judgement.
    if merge.not_before.is_none() {
        landing::require_not_landing(&tx.load(merge.issue_id).await?)?;
    }
    succeed(tx, &merge, Model { status: Skipped, ..merge.clone() }).await?;
    tx.load(id).await
}

pub async fn reject(tx: &mut Tx, id: MergeId, note: Option<&str>) -> Result<()> {
    let merge = queue::load_unfinished(tx, id).await?;
    let problem = Some(format!("The board rejected it. {}", note.unwrap_or_default()).trim_end().to_owned());
    fail(tx, &merge, Model { status: Rejected, problem, ..merge.clone() }, None).await
}

/// For a merge whose `after.status` and `after.problem` say what is wrong with its work.
pub async fn fail(tx: &mut Tx, before: &Model, after: Model, output: Option<&str>) -> Result<()> {
    let merge = queue::end(tx, before, after).await?;
    let issue: issue::Model = tx.load(merge.issue_id).await?;
    let (workspace, tree) = (workspaces::of_issue(tx, &issue).await?, trees::of_issue(tx, &issue).await?);
    let (workspace, tree) = workspace.zip(tree).ok_or_else(|| Error::internal("a merge has lost its tree"))?;
    // A person who rejects the work has been asked already.
    let failures = if merge.status == Rejected { 0 } else { tree.failures + 1 };
    let is_last = failures >= workspace.max_attempts;
    figures::count_failure(tx, &tree, merge.status, is_last).await?;

    let owner = lender(&workspace, &issue, &tree);
    let refinery = refinery(tx, &workspace).await?.filter(|_| merge.status == Conflict && !is_last);
    let lent_by = refinery.map(|_| Stored(owner.unwrap_or(landing::assignee_of(&issue))));
    let failures = if is_last { 0 } else { failures };
    tx.save(&tree, &working_tree::Model { lent_by, failures, ..tree.clone() }).await?;

    let to = refinery.map(|id| Assignee { agent_id: Some(id), user_id: None, squad_id: None }).or(owner);
    let reason = if merge.status == Conflict { WakeReason::MergeConflict } else { WakeReason::MergeFailed };
    let news = explain(&merge, workspace.repo_ref.as_deref(), output);
    let issue = landing::send_back(tx, &issue, to, news, (!is_last).then_some(reason)).await?;
    if is_last {
        let problem = merge.problem.unwrap_or_default();
        let reason = format!("Its work did not land, and attempt {} was the last. {problem}", merge.attempt);
        tx.record(Action::IssueEscalated, &issue, json!({ "mergeId": merge.id, "reason": reason }))?;
        issues::holds::hold(tx, &issue, reason).await?;
    }
    Ok(())
}

/// Who had the issue before the refinery, unless a person has given it to another since.
fn lender(workspace: &workspace::Model, issue: &issue::Model, tree: &working_tree::Model) -> Option<Assignee> {
    tree.lent_by.as_deref().copied().filter(|_| issue.assignee_agent_id == workspace.refinery_agent_id)
}

async fn refinery(tx: &Tx, workspace: &workspace::Model) -> Result<Option<AgentId>> {
    let named: Vec<agent::Model> = tx.get_many(tx.company_id, Vec::from_iter(workspace.refinery_agent_id)).await?;
    Ok(named.iter().find(|agent| agents::WORKING.contains(&agent.status)).map(|agent| agent.id))
}

fn explain(merge: &Model, target: Option<&str>, output: Option<&str>) -> String {
    let (problem, branch) = (merge.problem.as_deref().unwrap_or_default(), target.unwrap_or_default());
    let advice = match (merge.status, output) {
        (Conflict, _) => format!(
            "{}\n\nIn the issue's working tree, commit, run `git rebase origin/{branch}`, and resolve the conflicts \
             so that both changes keep their purpose. Then mark the issue done again.",
            fenced(&merge.conflicts.join("\n"))
        ),
        (_, Some(output)) => {
            let end = &output[output.ceil_char_boundary(output.len().saturating_sub(MOST_QUOTED_BYTES))..];
            let place = target.map(|target| format!(", in a fresh clone on top of {target},")).unwrap_or_default();
            format!(
                "It ran{place} and its output ends:\n\n{}\n\n`holdco merge show {}` has more. Mend it, and mark the \
                 issue done again.",
                fenced(end),
                merge.id
            )
        }
        _ => "Mend it, and mark the issue done again.".into(),
    };
    format!("The work did not land. {problem}\n\n{advice}")
}

/// A code block that nothing in `text` can close.
fn fenced(text: &str) -> String {
    let longest = text.split(|character| character != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    format!("{fence}\n{}\n{fence}", text.trim_end())
}
