//! Every number that the project ranker is tuned by. Compare `skillsift eval` before and after changing one.

// How much a technology of each kind shapes the work on a project that has it.

pub const LANGUAGE: f32 = 1.0;
pub const FRAMEWORK: f32 = 0.95;
pub const DATABASE: f32 = 0.8;
pub const PLATFORM: f32 = 0.75;
/// A library that much of the code is written against: an ORM, a UI toolkit, an async runtime or a state store.
pub const COMPANION: f32 = 0.7;
/// A tool or a field.
pub const TOOL: f32 = 0.65;
/// Any other library, a service, or a package that the table lacks.
pub const LIBRARY: f32 = 0.6;
pub const DOMAIN: f32 = 0.55;
pub const UTILITY: f32 = 0.42;
/// The project's own name, for a skill that is about this very project.
pub const OWN_NAME: f32 = 0.9;
/// From this weight on, a technology is surely used, however small its part.
pub const SURELY_USED: f32 = 0.35;

// Evidence from languages.

/// A language's weight is its size beside the largest, raised to this power.
pub const LANGUAGE_SHARE_POWER: f32 = 0.4;
/// What is left for a language that most projects have some of, such as CSS or shell.
pub const AUXILIARY_LANGUAGE: f32 = 0.55;
/// The share of the code from which a language is part of the stack.
pub const STACK_SHARE: f32 = 0.1;

// Evidence from packages and files.

/// What is left of evidence from examples, documentation, scripts and the like.
pub const SIDE_FOLDER: f32 = 0.3;
/// A package's weight runs from this, for an empty folder, to 1 for one that holds `LARGE_PACKAGE_SHARE` of the files.
pub const SMALLEST_PACKAGE: f32 = 0.4;
pub const LARGE_PACKAGE_SHARE: f32 = 0.2;
/// A folder that holds this share of the files is the product, whatever its name.
pub const MAIN_FOLDER_SHARE: f32 = 0.8;
/// What is left for a library that is only a development dependency.
pub const DEVELOPMENT_ONLY: f32 = 0.7;
/// What one package gives that is only named after a technology, beside the technology's own package.
pub const RELATED_PACKAGE: f32 = 0.5;
/// What is left of a marker file's evidence for each folder between it and its package.
pub const MARKER_DEPTH: f32 = 0.85;
/// A marker that occurs in this many files counts `REPEATED_MARKER`, however deep they lie.
pub const REPEATED_MARKER_FILES: usize = 5;
pub const REPEATED_MARKER: f32 = 0.9;
/// What one stray source file gives its language.
pub const STRAY_SOURCE_FILE: f32 = 0.3;
/// A technology's files give it full weight when they are this share of all files.
pub const BULK_SHARE: f32 = 0.33;
/// The most that related packages or a mass of files give, which keeps them behind the main language.
pub const MOST_BY_NUMBERS: f32 = 0.95;

// Evidence from prose.

/// How many terms at the start of the README say what the project is.
pub const OPENING_TERMS: usize = 30;
/// What a mention there is worth, beside one further on.
pub const OPENING_MENTION: f32 = 2.0;
/// This many mentions give half of the most that prose can give.
pub const MENTIONS_FOR_HALF: f32 = 2.5;
/// The most that prose gives where it says what the project is, or where no manifest lists dependencies.
pub const LEADING_PROSE: f32 = 0.8;
/// The most that other prose gives.
pub const PASSING_PROSE: f32 = 0.4;
/// The most that prose gives a language or a utility, which the files show better.
pub const REDUNDANT_PROSE: f32 = 0.15;

// What a technology passes on to those that it builds on.

pub const IMPLIED: f32 = 0.9;
/// A further factor where only prose or a side folder shows the technology.
pub const IMPLIED_BY_HEARSAY: f32 = 0.5;
/// The most that a language or a framework gets from its libraries.
pub const IMPLIED_BY_LIBRARY: f32 = 0.4;
/// The most that a language gets from its framework, if its own files already give it `WRITTEN_LANGUAGE`.
pub const IMPLIED_BY_FRAMEWORK: f32 = 0.6;
pub const WRITTEN_LANGUAGE: f32 = 0.25;

// How strongly a project features a word: what each use counts, beside one in the README.

pub const WORD_IN_NAME: f32 = 3.0;
pub const WORD_IN_MANIFEST: f32 = 2.0;
pub const WORD_IN_FOLDER: f32 = 0.5;
/// This many uses feature a word half way.
pub const USES_FOR_HALF: f32 = 2.0;

// What each term of a skill's name leaves of its affinity. `data/skill-words.toml` explains the kinds of word.

pub const BROAD_WORD: f32 = 0.99;
pub const VAGUE_WORD: f32 = 0.88;
/// Only the first aspect counts, since a second usually completes it, as in `error-handling`.
pub const ASPECT_WORD: f32 = 0.68;
pub const OCCASION_WORD: f32 = 0.3;
/// Beside other terms, a word that the description never uses is a label, such as the publisher's name.
pub const LABEL_WORD: f32 = 0.6;
/// Any other word names a speciality. It leaves more, up to `ASPECT_WORD`, where the project features it.
pub const SPECIALITY_WORD: f32 = 0.3;
pub const ABSENT_PRODUCT: f32 = 0.08;
pub const ABSENT_ABSTRACTION: f32 = 0.3;

// How a skill's affinity is shared among the technologies of its name.

/// For its subject, where the others are what the subject builds on: Celery in `python-celery`.
pub const SUBJECT_WITH_BASE: f32 = 0.92;
/// For its subject, beside an unrelated technology.
pub const SUBJECT_WITH_PEER: f32 = 0.85;
pub const NOT_THE_SUBJECT: f32 = 0.45;
/// For a companion whose job the name gives: Tokio in `rust-async`.
pub const NAMED_BY_JOB: f32 = 0.85;

// What a skill's description adds or takes away.

/// For a description that opens with a word such as "Upgrade". Broad skills also open with "Create", so it is mild.
pub const OPENS_WITH_OCCASION: f32 = 0.85;
/// The most for a technology that only the description mentions, if it builds on those in the name.
pub const MENTION: f32 = 0.8;
/// The same if it does not.
pub const PASSING_MENTION: f32 = 0.4;
/// A mention counts half as much after this many terms.
pub const MENTION_HALF_LIFE: f32 = 15.0;
/// What the mention of a domain or field counts, beside that of a product.
pub const ABSTRACT_MENTION: f32 = 0.5;
/// Every description starts as if with this many mentions, `PRIOR_AGREEMENT` of them of the project's technologies.
pub const PRIOR_MENTIONS: f32 = 0.6;
pub const PRIOR_AGREEMENT: f32 = 0.5;
/// What is left where the project uses nothing that the description mentions.
pub const DISAGREEMENT: f32 = 0.3;
/// The same for a skill that names a product, or has one of the project's among its first `OPENING_PRODUCTS`.
pub const ANCHORED_DISAGREEMENT: f32 = 0.75;
pub const OPENING_PRODUCTS: usize = 3;
/// What is left where the description speaks only of other languages.
pub const OTHER_LANGUAGE: f32 = 0.3;

// Vocabulary that a skill shares with the project.

/// What it is worth in the shortlist, beside a technology.
pub const OVERLAP: f32 = 0.4;
/// What it adds to a skill's score for a technology, which breaks ties.
pub const OVERLAP_BONUS: f32 = 0.1;
/// These keep a name or description of very few words from sharing all of them too easily.
pub const NAME_PADDING: f32 = 0.5;
pub const DESCRIPTION_PADDING: f32 = 1.0;
/// Absent technologies in the name lower the overlap by their factor, raised to this power.
pub const ABSENT_OVERLAP_POWER: f32 = 0.25;
/// How many names must start with a word for it to be a pack's prefix.
pub const PACK_SIZE: usize = 4;
/// A pack's prefix occurs in less than this share of those skills' descriptions.
pub const PACK_PREFIX_SHARE: f32 = 0.33;
/// One word can be a package's name if it has this rarity among the skills and is not one of the `EVERYDAY_WORDS`.
pub const DISTINCTIVE_WORD: f32 = 0.7;
pub const EVERYDAY_WORDS: u16 = 3_000;

// Workflow skills.

/// From this plainness on, a skill is wholly about its activity, and safe to list without a model's judgement.
pub const PLAIN_WORKFLOW: f32 = 0.7;
/// What is left of the plainness for a word in the name that has nothing to do with workflows.
pub const STRANGE_WORD: f32 = 0.5;
/// What is left for each word of the name and each technology of the description.
pub const WORKFLOW_DETAIL: f32 = 0.97;
/// What is left where only one word shows that the skill is about software.
pub const BARELY_SOFTWARE: f32 = 0.8;
/// A product among this many first terms ties a skill to one stack: with a plain name, and with a strange word.
pub const PLAIN_OPENING_TERMS: usize = 5;
pub const STRANGE_OPENING_TERMS: usize = 12;

// The shortlist.

/// What each further skill for one topic is worth beside the one before it, down to `LEAST_REPEAT`.
pub const REPEAT: f32 = 0.72;
pub const LEAST_REPEAT: f32 = 0.15;
/// One place in this many goes to a workflow skill, up to `WORKFLOW_PLACES`.
pub const WORKFLOW_EVERY: usize = 6;
pub const WORKFLOW_PLACES: usize = 12;
/// This many of the project's own skills come first. Then as many others follow, so that they are not crowded out.
pub const FIRST_PLACES: usize = 50;

// The selection without a model.

/// A skill is chosen if its topic has this weight, it has this affinity, and their product reaches this score.
pub const SOLID_WEIGHT: f32 = 0.45;
pub const SOLID_AFFINITY: f32 = 0.42;
pub const SOLID_SCORE: f32 = 0.4;
/// From this affinity on, a skill that is named after a technology may fit, which a model or a person can tell.
pub const NARROW_AFFINITY: f32 = 0.25;
/// A skill that is listed anyway covers a topic from this affinity on. One for a single aspect does not.
pub const COVERING_AFFINITY: f32 = 0.7;
/// If a technology of this weight has at most `FEW_SKILLS`, one is chosen even if its name looks specialised.
pub const CENTRAL_WEIGHT: f32 = 0.6;
pub const FEW_SKILLS: usize = 2;
/// Up to this many workflow skills follow, while the selection is shorter than `SHORT_SELECTION`.
pub const WORKFLOW_PICKS: usize = 3;
pub const SHORT_SELECTION: usize = 11;
