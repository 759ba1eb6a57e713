//! The made-up documents that applicants send. There are few, and each is drawn once, when it is first needed.
//! The simulated vendors and the colleague "read" a picture by recognising its bytes.

mod canvas;
mod card;

use std::sync::OnceLock;

use self::canvas::Colour;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Condition {
    Genuine,
    /// Somebody else's card, with the applicant's name pasted on.
    Forged,
    /// Too blurry for a vendor to be sure, though a person can read it.
    Soft,
    /// Nobody can read it.
    Blurry,
}

const CONDITIONS: [Condition; 4] = [Condition::Genuine, Condition::Forged, Condition::Soft, Condition::Blurry];

pub struct Holder {
    pub name: &'static str,
    pub born: &'static str,
    pub number: &'static str,
    /// Of skin, hair and coat.
    colours: [Colour; 3],
    has_long_hair: bool,
}

const fn holder([name, born, number]: [&'static str; 3], colours: [Colour; 3], has_long_hair: bool) -> Holder {
    Holder { name, born, number, colours, has_long_hair }
}

/// The stand-in names that forms and textbooks use.
const HOLDERS: [Holder; 7] = [
    holder(["Jane Doe", "1990-04-17", "X4071529"], [0xf0c8a8, 0x6b3e26, 0x2f5d8a], true),
    holder(["Erika Mustermann", "1964-08-12", "X2208364"], [0xf5d5bd, 0xb9b4aa, 0x7a3b55], true),
    holder(["Zoe Exemple", "1998-11-03", "X7315086"], [0x9a6544, 0x1e1a18, 0xc77b30], true),
    holder(["Hong Gildong", "1985-02-26", "X5590213"], [0xe9c39b, 0x1e1a18, 0x39434d], false),
    holder(["Fulano de Tal", "1972-06-09", "X1846957"], [0xc9936b, 0x3a2a20, 0x3f6b4f], false),
    holder(["Joe Bloggs", "2001-09-30", "X9023478"], [0xf3cdb4, 0xb5652b, 0x51488a], false),
    holder(["John Doe", "1979-12-21", "X3667140"], [0x7d4f35, 0x1e1a18, 0x8a3a34], false),
];

static PICTURES: [[OnceLock<Vec<u8>>; CONDITIONS.len()]; HOLDERS.len()] =
    [const { [const { OnceLock::new() }; CONDITIONS.len()] }; HOLDERS.len()];

#[derive(Clone, Copy)]
pub struct Specimen {
    applicant: usize,
    pub condition: Condition,
}

impl Specimen {
    pub fn new(number: u64, condition: Condition) -> Self {
        Self { applicant: number as usize % HOLDERS.len(), condition }
    }

    /// None for any picture that the demo has not drawn.
    pub fn recognise(picture: &[u8]) -> Option<Self> {
        let mut all =
            (0..HOLDERS.len()).flat_map(|applicant| CONDITIONS.map(|condition| Self { applicant, condition }));
        all.find(|specimen| specimen.drawn().get().is_some_and(|drawn| drawn == picture))
    }

    pub fn applicant(self) -> &'static str {
        HOLDERS[self.applicant].name
    }

    /// Whom the card was issued to.
    pub fn holder(self) -> &'static Holder {
        &HOLDERS[(self.applicant + usize::from(self.condition == Condition::Forged)) % HOLDERS.len()]
    }

    /// A PNG file.
    pub async fn picture(self) -> &'static [u8] {
        let drawing = tokio::task::spawn_blocking(move || self.drawn().get_or_init(|| card::draw(self)));
        drawing.await.expect("drawing does not panic")
    }

    fn drawn(self) -> &'static OnceLock<Vec<u8>> {
        &PICTURES[self.applicant][self.condition as usize]
    }
}
