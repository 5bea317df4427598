fn main() -> std::process::ExitCode {
    skillsift::cli::main()
}
