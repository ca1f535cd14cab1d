//! The server as its users meet it: real routes, real databases and real agent processes.

// The harness is shared by every topic, and no topic uses all of it.
#[allow(dead_code)]
mod harness;

mod claude_code;
mod demo;
mod handover;
mod inbox;
mod notifications;
mod people;
mod routine_webhooks;
mod routines;
mod skill_imports;
mod skills;
mod wakes;
mod working_hours;
