//! A person's inbox: one line for each issue that has news for them.

pub mod notices;

use holdco_entities::subscription::{Column, Entity, Model};
use sea_orm::sea_query::{Expr, ExprTrait};

use super::{issues::IssueSummary, people, prelude::*};

/// A badge shows no more, so counting stops here.
const MOST_COUNTED: u64 = 100;

#[apply(filter)]
pub struct InboxFilter {
    /// With `true`, only issues that have unread news.
    pub unread: Option<bool>,
}

#[apply(view)]
pub struct InboxEntry {
    pub issue: IssueSummary,
    /// The latest news. An unread mention or assignment stays until it is read.
    pub notice: Notice,
    pub notified_at: Timestamp,
    pub unread_count: i64,
}

#[apply(view)]
pub struct Subscription {
    pub state: SubscriptionState,
    pub unread_count: i64,
}

#[derive(serde::Deserialize, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct InboxSettings {
    /// The kinds of news that stay out of the inbox.
    pub muted_kinds: Vec<NoticeKind>,
}

/// The latest first.
pub async fn list(
    db: &Db,
    company: CompanyId,
    user: UserId,
    filter: InboxFilter,
    paging: Paging,
) -> Result<Page<InboxEntry>> {
    let past = paging.cursor::<Position>()?.map(|Position(time, issue)| {
        let place = Expr::tuple([Expr::col(Column::NotifiedAt), Expr::col(Column::IssueId)]);
        place.lt(Expr::tuple([Expr::val(time), Expr::val(issue)]))
    });
    let round = round_of(db, company, user).await?;
    let shown = if filter.unread == Some(true) { is_unread(round) } else { Column::NotifiedAt.is_not_null() };
    let lines = Entity::find().filter(own(company, user).add(shown).add_option(past));
    let lines = lines.order_by_desc(Column::NotifiedAt).order_by_desc(Column::IssueId);
    let cursor_of = |line: &Model| format!("{}.{}", line.notified_at.map_or(0, Timestamp::millis), line.issue_id);
    let show = async |lines: Vec<Model>| {
        let mut issues: Vec<issue::Model> =
            db.get_many(company, lines.iter().map(|line| line.issue_id).collect()).await?;
        let entry = |line: Model| {
            let line = in_round(line, round);
            let issue = issues.swap_remove(issues.iter().position(|issue| issue.id == line.issue_id)?).into();
            Some(InboxEntry {
                issue,
                notice: line.notice?.0,
                notified_at: line.notified_at?,
                unread_count: line.unread_count,
            })
        };
        Ok(lines.into_iter().filter_map(entry).collect())
    };
    paging.for_history().take(db, lines, cursor_of).await?.then(show).await
}

/// How many issues have unread news, up to 100.
pub async fn count_unread(db: &Db, company: CompanyId, user: UserId) -> Result<usize> {
    let unread = own(company, user).add(is_unread(round_of(db, company, user).await?));
    let unread = Entity::find().filter(unread).limit(MOST_COUNTED);
    Ok(db.column::<IssueId, _>(unread, Column::IssueId).await?.len())
}

/// What a person has read is nobody else's business, so it is not logged.
pub async fn mark_read(tx: &Tx, user: UserId, issue: IssueId) -> Result<()> {
    let line = own(tx.company_id, user).add(Column::IssueId.eq(issue));
    tx.execute(Entity::update_many().col_expr(Column::UnreadCount, Expr::val(0i64)).filter(line)).await.map(drop)
}

pub async fn mark_all_read(tx: &Tx, user: UserId) -> Result<()> {
    let Some(reader) = tx.one(membership::Entity::find_by_id((tx.company_id, user))).await? else { return Ok(()) };
    tx.save(&reader, &membership::Model { inbox_round: reader.inbox_round + 1, ..reader.clone() }).await
}

pub async fn mark_unread(tx: &Tx, user: UserId, issue: IssueId) -> Result<()> {
    let stored = tx.one(Entity::find_by_id((tx.company_id, issue, user))).await?.filter(|line| line.notice.is_some());
    let stored = stored.ok_or_else(|| Error::conflict("not_in_inbox", "This issue has had no news for you."))?;
    let line = in_round(stored.clone(), round_of(tx, tx.company_id, user).await?);
    store(tx, Some(&stored), &Model { unread_count: Ord::max(line.unread_count, 1), ..line }).await
}

pub async fn subscription(db: &Db, issue: &issue::Model, user: UserId) -> Result<Subscription> {
    let Model { state, unread_count, .. } = match db.one(Entity::find_by_id((issue.company_id, issue.id, user))).await?
    {
        Some(line) if line.unread_count > 0 => in_round(line, round_of(db, issue.company_id, user).await?),
        line => line.unwrap_or_else(|| blank(issue, user)),
    };
    Ok(Subscription { state, unread_count })
}

pub async fn set_state(tx: &mut Tx, user: UserId, issue: IssueId, state: SubscriptionState) -> Result<()> {
    let issue: issue::Model = tx.load(issue).await?;
    let stored = tx.one(Entity::find_by_id((tx.company_id, issue.id, user))).await?;
    let before = stored.clone().unwrap_or_else(|| blank(&issue, user));
    if before.state == state {
        return Ok(());
    }
    store(tx, stored.as_ref(), &Model { state, ..before }).await?;
    tx.record(Action::IssueSubscriptionChanged, &issue, json!({ "state": state }))
}

pub async fn settings(db: &Db, company: CompanyId, user: UserId) -> Result<InboxSettings> {
    Ok(InboxSettings { muted_kinds: people::membership(db, company, user).await?.muted_kinds.0 })
}

pub async fn set_settings(tx: &mut Tx, user: UserId, mut settings: InboxSettings) -> Result<InboxSettings> {
    settings.muted_kinds.sort_unstable();
    settings.muted_kinds.dedup();
    let before = people::membership(tx, tx.company_id, user).await?;
    let after = membership::Model { muted_kinds: Stored(settings.muted_kinds.clone()), ..before.clone() };
    if after != before {
        tx.save(&before, &after).await?;
        let changes = json!({ "mutedKinds": { "from": before.muted_kinds, "to": after.muted_kinds } });
        tx.record(Action::MemberUpdated, &people::accounts::get(tx, user).await?, json!({ "changes": changes }))?;
    }
    Ok(settings)
}

pub async fn forget_issue(tx: &Tx, issue: &issue::Model) -> Result<()> {
    tx.execute(Entity::delete_many().filter(about(issue))).await.map(drop)
}

struct Position(i64, IssueId);

impl std::str::FromStr for Position {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        let (time, issue) = text.split_once('.').ok_or(())?;
        Ok(Self(time.parse().map_err(drop)?, issue.parse().map_err(drop)?))
    }
}

fn own(company: CompanyId, user: UserId) -> Condition {
    Condition::all().add(Column::CompanyId.eq(company)).add(Column::UserId.eq(user))
}

fn about(issue: &issue::Model) -> Condition {
    Condition::all().add(Column::CompanyId.eq(issue.company_id)).add(Column::IssueId.eq(issue.id))
}

async fn round_of(db: &Db, company: CompanyId, user: UserId) -> Result<i64> {
    let reader = membership::Entity::find_by_id((company, user));
    Ok(db.column(reader, membership::Column::InboxRound).await?.pop().unwrap_or_default())
}

/// The line as it stands in this round.
fn in_round(line: Model, inbox_round: i64) -> Model {
    if line.inbox_round == inbox_round { line } else { Model { unread_count: 0, inbox_round, ..line } }
}

/// Spelt as in the partial index, which a bound value would not match.
fn is_unread(round: i64) -> Expr {
    Expr::cust("unread_count > 0").and(Column::InboxRound.eq(round))
}

fn blank(issue: &issue::Model, user_id: UserId) -> Model {
    Model {
        company_id: issue.company_id,
        issue_id: issue.id,
        user_id,
        state: SubscriptionState::Default,
        unread_count: 0,
        notice: None,
        notified_at: None,
        inbox_round: 0,
    }
}

async fn store(tx: &Tx, before: Option<&Model>, after: &Model) -> Result<()> {
    match before {
        Some(before) if before == after => Ok(()),
        Some(before) => tx.save(before, after).await,
        None => tx.insert(after).await,
    }
}
