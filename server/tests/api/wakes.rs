//! What starts a run, what does not, and that every loop ends.

use crate::harness::*;

#[apply(on_both_databases)]
async fn an_agents_own_comment_does_not_wake_it(acme: Company) {
    let ann = acme.puppet("Ann").await;
    let issue = acme.assign(&ann).await;
    let run = ann.next_run().await;
    run.comment(&issue, "Nearly there, says @Ann.").await;
    run.finish().await;

    acme.barrier().await;
    assert_eq!(each(&acme.runs(&ann).await, "status"), json!(["succeeded"]));
}
