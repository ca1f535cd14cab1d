//! Holdco's rows, typed ids and enums. No behaviour lives here.
//!
//! A model serializes as the API shows it, so a field that must stay on the server is `#[serde(skip)]`.

mod column;
mod enums;
mod ids;
mod row;
mod table;
mod values;

mod agents;
mod approvals;
mod chats;
mod companies;
mod files;
mod gateway;
mod guesses;
mod identity;
mod issues;
mod money;
mod notes;
mod notifications;
mod people;
mod plugins;
mod questions;
mod records;
mod routines;
mod runners;
mod runs;
mod secrets;
mod skills;
mod teams;
mod working_hours;
mod workspaces;

pub use agents::*;
pub use approvals::*;
pub use chats::*;
pub use companies::*;
pub use enums::*;
pub use files::*;
pub use gateway::*;
pub use guesses::*;
pub use identity::*;
pub use ids::*;
pub use issues::*;
pub use money::*;
pub use notes::*;
pub use notifications::*;
pub use people::*;
pub use plugins::*;
pub use questions::*;
pub use records::*;
pub use routines::*;
pub use row::{Cell, Cells, FromRow};
pub use runners::*;
pub use runs::*;
pub use secrets::*;
pub use skills::*;
pub use table::Owned;
pub use teams::*;
pub use values::*;
pub use working_hours::*;
pub use workspaces::*;
