pub const LINES: usize = 512;
