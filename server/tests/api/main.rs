//! The server as its users meet it: real routes, real databases and real agent processes.

// The harness is shared by every topic, and no topic uses all of it.
#[allow(dead_code)]
mod harness;

mod access;
mod activity;
mod admission;
mod approvals;
mod attention;
mod audit;
mod backups;
mod bad_input;
mod blockers;
mod budgets;
mod bundled_skills;
mod chat;
mod checkout;
mod cli;
mod cli_connections;
mod costs;
mod demo;
mod failures;
mod handover;
mod idempotency;
mod inbox;
mod issues;
mod mcp;
mod notes;
mod notifications;
mod package_exports;
mod packages;
mod paging;
mod people;
mod plans;
mod questions;
mod ready_queue;
mod real_clis;
mod removal;
mod restarts;
mod review;
mod routine_clients;
mod routine_webhooks;
mod routines;
mod runs;
mod sandbox;
mod search;
mod secrets;
mod sign_in;
mod skill_imports;
mod skills;
mod snapshots;
mod squads;
mod toolbox;
mod wakes;
mod webhook_agents;
mod working_hours;
