//! The server as its users meet it: real routes, real databases and real agent processes.

// The harness is shared by every topic, and no topic uses all of it.
#[allow(dead_code)]
mod harness;

mod demo;
mod claude_code;
mod handover;
mod skill_imports;
mod skills;
mod wakes;
