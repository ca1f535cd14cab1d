//! The times of the week at which runs may start.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::Weekday;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct WorkingHours {
    /// An IANA name, such as `Europe/Berlin`.
    pub timezone: String,
    pub windows: Vec<WorkingWindow>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct WorkingWindow {
    /// The days on which it starts.
    pub days: Vec<Weekday>,
    /// A local time, such as `09:00`.
    pub start: String,
    /// One that is not after `start` is on the next day.
    pub end: String,
}
