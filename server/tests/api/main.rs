//! The server as its users meet it: real routes, real databases and real agent processes.

// The harness is shared by every topic, and no topic uses all of it.
#[allow(dead_code)]
mod harness;

mod access;
mod bundled_skills;
mod chat;
mod claude_code;
mod cli;
mod cli_connections;
mod activity;
mod admission;
mod approvals;
mod attention;
mod bad_input;
mod blockers;
mod budgets;
mod checkout;
mod claude_code;
mod costs;
mod demo;
mod handover;
mod idempotency;
mod inbox;
mod mcp;
mod notifications;
mod issues;
mod notifications;
mod paging;
mod people;
mod questions;
mod review;
mod routine_webhooks;
mod routines;
mod skill_imports;
mod skills;
mod squads;
mod toolbox;
mod wakes;
mod working_hours;
mod removal;
mod restarts;
mod routine_webhooks;
mod routines;
mod runs;
mod search;
mod secrets;
mod sign_in;
mod skill_imports;
mod skills;
mod wakes;
mod webhook_agents;
mod working_hours;
