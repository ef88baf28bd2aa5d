//! A script as a plain tree, for the lints and the compiler. Statements are expressions too.

/// A byte offset in the text that was parsed.
pub type At = usize;

/// The `Kind::Other` around a call such as `f!()`.
pub const CALL_IN_CALLERS_SCOPE: &str = "a call with `!`";

#[derive(Debug, Default)]
pub struct Syntax {
    pub top_level: Vec<Expr>,
    /// In order of name, parameter count and receiver.
    pub functions: Vec<Function>,
}

#[derive(Debug)]
pub struct Function {
    pub name: String,
    /// For a typed method, as in `fn int.name()`, Rhai's name for the type.
    pub receiver: Option<String>,
    pub parameters: Vec<String>,
    pub body: Expr,
    /// The names that it declares with `const`.
    pub constants: Vec<String>,
    pub at: At,
    /// Just inside the brace that opens its body.
    pub body_start: At,
}

#[derive(Debug)]
pub struct Expr {
    pub kind: Kind,
    pub at: At,
}

#[derive(Debug)]
pub enum Kind {
    Unit,
    Bool(bool),
    Int(i64),
    Float(f64),
    Char(char),
    Text(String),
    /// `this` is the variable of that name.
    Variable(String),
    Array(Vec<Expr>),
    Map(Vec<MapEntry>),
    /// Operators are calls too, and `a in b` is `contains(b, a)`.
    Call(String, Vec<Expr>),
    /// The first argument is the receiver.
    Method(String, Vec<Expr>),
    Property(Box<Expr>, String),
    Index(Box<Expr>, Box<Expr>),
    And(Vec<Expr>),
    Or(Vec<Expr>),
    Coalesce(Vec<Expr>),
    Block(Vec<Expr>),
    If(Box<[Expr; 3]>),
    Switch(Box<Switch>),
    Loop(Box<Loop>),
    For(Box<For>),
    Let(String, Box<Expr>),
    /// The operator of `+=` and its like, the target, and the value.
    Assign(Option<&'static str>, Box<Expr>, Box<Expr>),
    Break(Option<Box<Expr>>),
    Continue,
    Return(Option<Box<Expr>>),
    Throw(Option<Box<Expr>>),
    Closure(Vec<String>, Box<Expr>),
    /// The body, the name given to the error, and the handler.
    Try(Box<Expr>, Option<String>, Box<Expr>),
    /// Something that only the interpreter handles: what to call it, and its parts.
    Other(&'static str, Vec<Expr>),
}

#[derive(Debug)]
pub struct MapEntry {
    pub key: String,
    pub at: At,
    pub value: Expr,
}

#[derive(Debug)]
pub struct Switch {
    pub subject: Expr,
    /// In the order that Rhai tries them, each with the index of its arm.
    pub cases: Vec<(Pattern, usize)>,
    /// Guards and bodies.
    pub arms: Vec<[Expr; 2]>,
}

#[derive(Debug)]
pub enum Pattern {
    Literal(Kind),
    Range { start: i64, end: i64, inclusive: bool },
    Anything,
}

#[derive(Debug)]
pub struct Loop {
    pub condition: Expr,
    pub body: Expr,
    /// For `do`, whether the loop goes on while the condition is true, or until it is.
    pub after_body: Option<bool>,
}

#[derive(Debug)]
pub struct For {
    pub variable: String,
    pub counter: Option<String>,
    pub over: Expr,
    pub body: Expr,
}

impl Syntax {
    /// The function that is no typed method.
    pub fn function(&self, name: &str, arity: usize) -> Option<&Function> {
        self.overloads(name, arity).first().filter(|function| function.receiver.is_none())
    }

    /// Every function of this name and parameter count, typed methods included.
    pub fn overloads(&self, name: &str, arity: usize) -> &[Function] {
        let compared = |function: &Function| (function.name.as_str(), function.parameters.len()).cmp(&(name, arity));
        let first = self.functions.partition_point(|function| compared(function).is_lt());
        let end = self.functions.partition_point(|function| compared(function).is_le());
        &self.functions[first..end]
    }

    /// Whether `test` holds for any expression of the script.
    pub fn any(&self, test: &mut impl FnMut(&Expr) -> bool) -> bool {
        self.roots().any(|expr| expr.any(test))
    }

    /// Each statement of the top level, and each function's body.
    pub fn roots(&self) -> impl Iterator<Item = &Expr> {
        self.top_level.iter().chain(self.functions.iter().map(|function| &function.body))
    }
}

impl Expr {
    pub fn children(&self) -> Vec<&Expr> {
        match &self.kind {
            Kind::Unit
            | Kind::Bool(_)
            | Kind::Int(_)
            | Kind::Float(_)
            | Kind::Char(_)
            | Kind::Text(_)
            | Kind::Variable(_)
            | Kind::Continue => Vec::new(),
            Kind::Array(parts)
            | Kind::Call(_, parts)
            | Kind::Method(_, parts)
            | Kind::And(parts)
            | Kind::Or(parts)
            | Kind::Coalesce(parts)
            | Kind::Block(parts)
            | Kind::Other(_, parts) => parts.iter().collect(),
            Kind::Map(entries) => entries.iter().map(|entry| &entry.value).collect(),
            Kind::Property(part, _) | Kind::Let(_, part) | Kind::Closure(_, part) => vec![part],
            Kind::Index(a, b) | Kind::Assign(_, a, b) | Kind::Try(a, _, b) => vec![a, b],
            Kind::If(parts) => parts.iter().collect(),
            Kind::Switch(switch) => [&switch.subject].into_iter().chain(switch.arms.iter().flatten()).collect(),
            Kind::Loop(repeat) => vec![&repeat.condition, &repeat.body],
            Kind::For(each) => vec![&each.over, &each.body],
            Kind::Break(value) | Kind::Return(value) | Kind::Throw(value) => value.as_deref().into_iter().collect(),
        }
    }

    pub fn any(&self, test: &mut impl FnMut(&Expr) -> bool) -> bool {
        test(self) || self.children().into_iter().any(|child| child.any(test))
    }

    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Expr)) {
        visit(self);
        for child in self.children() {
            child.walk(visit);
        }
    }

    /// Where it first mentions `this`, outside its closures.
    pub fn own_this(&self) -> Option<At> {
        match &self.kind {
            Kind::Variable(name) if name == "this" => Some(self.at),
            Kind::Closure(..) => None,
            _ => self.children().into_iter().find_map(Self::own_this),
        }
    }

    /// The variable at the start of `a`, `a[i]` or `a.b[i].c`.
    pub fn root_variable(&self) -> Option<&str> {
        match &self.kind {
            Kind::Variable(name) => Some(name),
            Kind::Property(base, _) | Kind::Index(base, _) => base.root_variable(),
            _ => None,
        }
    }
}
