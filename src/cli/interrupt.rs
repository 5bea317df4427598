//! Leaves the terminal as it was found when Ctrl-C ends a dialogue.

use std::time::Duration;

const INTERRUPTED: i32 = 130;
/// Time for dialoguer to finish drawing, after which it changes the terminal's modes no more.
const SETTLING: Duration = Duration::from_millis(100);

/// dialoguer makes the terminal raw for each key. Between two keys Ctrl-C is a signal, and the next read still begins.
pub fn restore_terminal_on_ctrl_c() {
    #[cfg(unix)]
    let modes = rustix::termios::tcgetattr(std::io::stdin());
    let _ = ctrlc::set_handler(move || {
        std::thread::sleep(SETTLING);
        #[cfg(unix)]
        if let Ok(modes) = &modes {
            let _ = rustix::termios::tcsetattr(std::io::stdin(), rustix::termios::OptionalActions::Now, modes);
        }
        quit()
    });
}

pub fn quit() -> ! {
    let _ = console::Term::stderr().show_cursor();
    eprintln!();
    std::process::exit(INTERRUPTED)
}
