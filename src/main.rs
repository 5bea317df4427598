fn main() -> std::process::ExitCode {
    skillsift::run_command_line()
}
