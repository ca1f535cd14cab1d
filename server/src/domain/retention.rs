//! What is kept only for a time. The records that it belongs to stay.

use chrono::{Days, NaiveDate};

use super::{idempotency, prelude::*};

/// Of run output, and of the other bulk data that goes with it.
pub fn first_day_kept(db: &Db) -> NaiveDate {
    db.now().date().checked_sub_days(Days::new(db.settings().log_retention_days.into())).unwrap_or_default()
}

pub async fn forget_what_is_old(tx: &mut Tx) -> Result<()> {
    let (company, first_kept) = (tx.company_id, Timestamp::start_of(first_day_kept(tx)).first_id());
    let results = run_result::Entity::delete_many().filter(run_result::Column::CompanyId.eq(company));
    tx.execute(results.filter(run_result::Column::RunId.lt(first_kept))).await?;
    let payloads = routine_payload::Entity::delete_many().filter(routine_payload::Column::CompanyId.eq(company));
    tx.execute(payloads.filter(routine_payload::Column::RunId.lt(first_kept))).await?;
    let outputs = check_output::Entity::delete_many().filter(check_output::Column::CompanyId.eq(company));
    tx.execute(outputs.filter(check_output::Column::MergeId.lt(first_kept))).await?;
    idempotency::forget_old_keys(tx).await
}
