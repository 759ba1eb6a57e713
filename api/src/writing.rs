//! Bounds on what a person types. The server enforces them, and the dashboard warns of them in the same words.

pub const MAX_REASON_BYTES: usize = 2000;
/// A paragraph or two, in any script.
pub const MAX_NOTE_BYTES: usize = 4000;

/// Says what is wrong with `text`, which a form calls `name`. It counts in characters, since nobody types bytes.
pub fn check_writing(name: &str, text: &str, max_bytes: usize) -> Result<(), String> {
    if text.len() > max_bytes {
        let (length, fit) = (text.chars().count(), text[..text.floor_char_boundary(max_bytes)].chars().count());
        let limit = match fit < max_bytes {
            true => format!("It has {length} characters, and the limit is {fit} for text like this."),
            false => format!("It has {length} characters, and the limit is {fit}."),
        };
        Err(format!("The {name} is too long. {limit}"))
    } else if text.contains('\0') {
        Err(format!("The {name} holds an invisible NUL character. Type it instead of pasting it."))
    } else {
        Ok(())
    }
}
