//! The `bakesheet` program.

fn main() -> std::process::ExitCode {
    bakesheet::cli::main()
}
