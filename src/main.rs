//! The `plotwright` command.

#[global_allocator]
static ALLOCATOR: plotwright::MeteredAllocator = plotwright::MeteredAllocator::new();

fn main() -> std::process::ExitCode {
    plotwright::run_command_line(&plotwright::Registry::bundled())
}
