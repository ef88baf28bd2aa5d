//! The syntax tree that the lints and the compiler use. It is simpler than Rhai's, and statements are expressions.

use std::collections::HashSet;

/// A byte offset in the text that was parsed.
pub type At = usize;

/// The label of the `Kind::Other` node that wraps a call such as `f!()`, which runs in its caller's scope.
pub const CALL_IN_CALLERS_SCOPE: &str = "a call with `!`";

#[derive(Debug, Default)]
pub struct Syntax {
    pub top_level: Vec<Expr>,
    /// The functions, sorted by name, parameter count and receiver type.
    pub functions: Vec<Function>,
}

#[derive(Debug)]
pub struct Function {
    pub name: String,
    /// Rhai's name for the receiver's type, if this is a typed method such as `fn int.name()`.
    pub receiver: Option<String>,
    pub parameters: Vec<String>,
    pub body: Expr,
    /// The names that the body declares with `const`.
    pub constants: Vec<String>,
    pub at: At,
    /// The offset just after the brace that opens the body.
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
    /// A variable. `this` is represented as a variable named `this`.
    Variable(String),
    Array(Vec<Expr>),
    Map(Vec<MapEntry>),
    /// A function call or an operator. `a in b` is represented as `contains(b, a)`.
    Call(String, Vec<Expr>),
    /// A method call, whose first argument is the receiver.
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
    /// An assignment: the operator if it is compound (as in `+=`), the target, and the value.
    Assign(Option<&'static str>, Box<Expr>, Box<Expr>),
    Break(Option<Box<Expr>>),
    Continue,
    Return(Option<Box<Expr>>),
    Throw(Option<Box<Expr>>),
    Closure(Vec<String>, Box<Expr>),
    /// A `try` statement: the body, the name of the caught error, and the handler.
    Try(Box<Expr>, Option<String>, Box<Expr>),
    /// A construct that only the interpreter supports: its description for messages, and its subexpressions.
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
    /// The patterns in the order that Rhai tries them, each with an index into `arms`.
    pub cases: Vec<(Pattern, usize)>,
    /// The guard and the body of each arm.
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
    /// `Some(true)` for `do .. while`, `Some(false)` for `do .. until`, and `None` if the condition is tested first.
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
    /// Finds the function with this name and parameter count, ignoring typed methods.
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

    /// The roots of all the trees: each top-level statement, and each function's body.
    pub fn roots(&self) -> impl Iterator<Item = &Expr> {
        self.top_level.iter().chain(self.functions.iter().map(|function| &function.body))
    }

    /// Whether a function with the name `caller` calls `callee`, directly or through others.
    pub fn leads_to(&self, caller: &str, callee: &str) -> bool {
        self.any_from(
            caller,
            |expr| matches!(&expr.kind, Kind::Call(name, _) | Kind::Method(name, _) if name == callee),
        )
    }

    /// Whether a function with the name `caller`, or one that it calls, reads a property of this name.
    pub fn leads_to_property(&self, caller: &str, property: &str) -> bool {
        self.any_from(caller, |expr| matches!(&expr.kind, Kind::Property(_, name) if name == property))
    }

    fn any_from(&self, caller: &str, test: impl Fn(&Expr) -> bool) -> bool {
        let mut reached = HashSet::new();
        let mut is_found = false;
        let mut waiting = vec![caller];
        while let Some(name) = waiting.pop() {
            for function in self.functions.iter().filter(|function| function.name == name) {
                function.body.walk(&mut |expr| {
                    is_found |= test(expr);
                    if let Kind::Call(name, _) | Kind::Method(name, _) = &expr.kind
                        && reached.insert(name.as_str())
                    {
                        waiting.push(name);
                    }
                });
            }
        }
        is_found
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

    /// The offset of the expression's first use of `this`, ignoring uses inside closures.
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
