//! The adapters against real processes and sockets. This program is also their supervisor.

/// Lists a module's async tests.
macro_rules! tests {
    ($($test:ident),* $(,)?) => {
        pub fn tests() -> Vec<libtest_mimic::Trial> {
            let module = module_path!().trim_start_matches("adapters::");
            vec![$(libtest_mimic::Trial::test(format!("{module}::{}", stringify!($test)), || {
                crate::rig::block_on($test());
                Ok(())
            })),*]
        }
    };
}

mod acp;
mod claude;
mod codex;
mod detection;
mod event_clis;
mod fake;
mod http;
mod openclaw;
mod process;
mod rig;
mod supervision;

fn main() {
    holdco_adapters::supervise_if_asked();
    supervision::act_as_server_if_asked();
    let tests = [
        acp::tests(),
        claude::tests(),
        codex::tests(),
        detection::tests(),
        event_clis::tests(),
        http::tests(),
        openclaw::tests(),
        process::tests(),
        supervision::tests(),
    ];
    libtest_mimic::run(&libtest_mimic::Arguments::from_args(), tests.into_iter().flatten().collect()).exit();
}
