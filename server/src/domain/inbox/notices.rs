//! Who is told of what happens to an issue. Nobody is told of what they did themselves.

use std::collections::BTreeSet;

use holdco_entities::subscription::{Entity, Model};

use crate::domain::{people, prelude::*};

/// One thing that happened to an issue.
#[derive(Default)]
struct News<'a> {
    /// What it is to those who follow the issue, if it concerns them.
    to_followers: Option<NoticeKind>,
    /// Those whom it is addressed to, whether they follow or not, and what it is to them.
    addressed: Option<(NoticeKind, &'a [UserId])>,
    /// Those who take part in the issue from now on.
    joining: Vec<UserId>,
    comment_id: Option<CommentId>,
}

pub async fn on_creation(tx: &Tx, issue: &issue::Model) -> Result<()> {
    let assignee = issue.assignee_user_id.as_slice();
    let joining = [tx.actor.user_id().as_slice(), assignee].concat();
    let news = News { addressed: Some((NoticeKind::Assigned, assignee)), joining, ..News::default() };
    deliver(tx, issue, Vec::new(), news).await
}

pub async fn on_change(tx: &Tx, before: &issue::Model, after: &issue::Model) -> Result<()> {
    use IssueStatus::{Blocked, Cancelled, Done, InReview};
    let has_stopped = before.status != after.status && matches!(after.status, InReview | Blocked | Done | Cancelled);
    let assignee = after.assignee_user_id.filter(|user| before.assignee_user_id != Some(*user));
    if !has_stopped && assignee.is_none() {
        return Ok(());
    }
    let news = News {
        to_followers: has_stopped.then_some(NoticeKind::StatusChanged),
        addressed: Some((NoticeKind::Assigned, assignee.as_slice())),
        joining: Vec::from_iter(assignee),
        comment_id: None,
    };
    tell(tx, after, news).await
}

/// `@all` reaches everyone, and makes nobody follow.
pub async fn on_comment(tx: &Tx, issue: &issue::Model, comment: CommentId, named: &[UserId], all: bool) -> Result<()> {
    let everyone = match all {
        true => Some(tx.column(people::of(tx.company_id), membership::Column::UserId).await?),
        false => None,
    };
    let news = News {
        to_followers: Some(NoticeKind::Commented),
        addressed: Some((NoticeKind::Mentioned, everyone.as_deref().unwrap_or(named))),
        joining: [tx.actor.user_id().as_slice(), named].concat(),
        comment_id: Some(comment),
    };
    tell(tx, issue, news).await
}

/// A question is for its addressee, or with none for whoever follows the issue.
pub async fn on_question(tx: &Tx, issue: &issue::Model, addressee: Option<UserId>) -> Result<()> {
    let news = News {
        to_followers: addressee.is_none().then_some(NoticeKind::Asked),
        addressed: Some((NoticeKind::Asked, addressee.as_slice())),
        ..News::default()
    };
    tell(tx, issue, news).await
}

pub async fn on_review_request(tx: &Tx, issue: &issue::Model, reviewers: &[UserId]) -> Result<()> {
    tell(tx, issue, News { addressed: Some((NoticeKind::ReviewRequested, reviewers)), ..News::default() }).await
}

async fn tell(tx: &Tx, issue: &issue::Model, news: News<'_>) -> Result<()> {
    deliver(tx, issue, tx.all(Entity::find().filter(super::about(issue))).await?, news).await
}

async fn deliver(tx: &Tx, issue: &issue::Model, lines: Vec<Model>, news: News<'_>) -> Result<()> {
    let addressed = news.addressed.map_or(&[][..], |(_, users)| users);
    let known = lines.iter().map(|line| &line.user_id);
    let concerned: BTreeSet<_> = known.chain(addressed).chain(&news.joining).copied().collect();
    let others: Vec<_> = concerned.iter().copied().filter(|user| Some(*user) != tx.actor.user_id()).collect();
    let readers = match others.is_empty() {
        true => Vec::new(),
        false => tx.all(people::of(tx.company_id).filter(membership::Column::UserId.is_in(others))).await?,
    };
    for user in concerned {
        let before = lines.iter().find(|line| line.user_id == user);
        let mut line = before.cloned().unwrap_or_else(|| super::blank(issue, user));
        if line.state == SubscriptionState::Default && news.joining.contains(&user) {
            line.state = SubscriptionState::Following;
        }
        if let Some(reader) = readers.iter().find(|reader| reader.user_id == user)
            && let Some(kind) = news.kind_for(&line, &reader.muted_kinds)
        {
            let (by_user_id, by_agent_id) = (tx.actor.user_id(), tx.actor.agent_id());
            line = super::in_round(line, reader.inbox_round);
            add(&mut line, Notice { kind, by_user_id, by_agent_id, comment_id: news.comment_id }, tx.now);
        }
        super::store(tx, before, &line).await?;
    }
    Ok(())
}

impl News<'_> {
    fn kind_for(&self, line: &Model, muted: &[NoticeKind]) -> Option<NoticeKind> {
        let as_addressee = self.addressed.filter(|(_, users)| users.contains(&line.user_id)).map(|(kind, _)| kind);
        let as_follower = self.to_followers.filter(|_| line.state == SubscriptionState::Following);
        as_addressee.into_iter().chain(as_follower).find(|kind| !muted.contains(kind))
    }
}

/// What asks something of a person is not buried under what only keeps them posted.
fn add(line: &mut Model, notice: Notice, now: Timestamp) {
    let only_informs = |notice: &Notice| matches!(notice.kind, NoticeKind::Commented | NoticeKind::StatusChanged);
    let asks = line.unread_count > 0 && line.notice.as_ref().is_some_and(|shown| !only_informs(shown));
    if !(asks && only_informs(&notice)) {
        line.notice = Some(Stored(notice));
    }
    line.unread_count += 1;
    line.notified_at = Some(now);
}
