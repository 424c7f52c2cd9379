fn main() -> std::process::ExitCode {
    gauntlet_judge::run_command_line()
}
