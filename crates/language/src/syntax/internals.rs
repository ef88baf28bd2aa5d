//! All the code that uses Rhai's unstable `internals` feature: its tokens, its AST and its run-time state.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use rhai::{
    AST, ASTFlags, ASTNode, BinaryExpr, Dynamic, Engine, EvalContext, FnPtr, ParseError, ParseErrorType, Position,
    RangeCase, ScriptFuncDef, Stmt, StmtBlock,
};

use super::names::SUFFIX;
use super::tokens::{ChainLength, Offsets, Token, function_head};
use super::tree::{At, CALL_IN_CALLERS_SCOPE, Expr, For, Function, Kind, Loop, MapEntry, Pattern, Switch, Syntax};

pub struct Parsed {
    pub ast: AST,
    pub tokens: Vec<(Token, At)>,
}

/// Parses a text and records its tokens. The engine is consumed, because a token callback is installed on it.
pub fn parse(mut engine: Engine, text: &str, offsets: &Offsets) -> Result<Parsed, ParseError> {
    let seen = Arc::new(Mutex::new((Vec::new(), ChainLength::default())));
    let shared = seen.clone();
    #[allow(deprecated, reason = "Rhai marks its volatile interfaces so")]
    engine.on_parse_token(move |token, position, _| {
        let (tokens, chain) = &mut *shared.lock().unwrap_or_else(PoisonError::into_inner);
        let simple = match &token {
            rhai::Token::Identifier(name) => Token::Name(name.to_string()),
            rhai::Token::StringConstant(text) => Token::Text(text.to_string()),
            rhai::Token::Reserved(word) if ["this", "Fn"].contains(&word.as_str()) => Token::Name(word.to_string()),
            symbol if symbol.is_literal() => Token::Symbol(symbol.literal_syntax()),
            _ => Token::Other,
        };
        if chain.grows_too_long(&simple) {
            return rhai::Token::EOF;
        }
        tokens.push((simple, position));
        token
    });
    let ast = engine.compile(text);
    let (tokens, chain) = std::mem::take(&mut *seen.lock().unwrap_or_else(PoisonError::into_inner));
    if chain.has_overrun
        && let Some(&(_, position)) = tokens.last()
    {
        return Err(ParseError(ParseErrorType::ExprTooDeep.into(), position));
    }
    let tokens = tokens.into_iter().map(|(token, position)| (token, offsets.of(position).unwrap_or(0))).collect();
    Ok(Parsed { ast: ast?, tokens })
}

/// Whether `name` is an identifier, so that a script can write it as a map key without quotes.
pub fn is_plain_name(name: &str) -> bool {
    let text = [name];
    let engine = Engine::new_raw();
    matches!(engine.lex(&text).0.next(), Some((rhai::Token::Identifier(whole), _)) if whole.as_str() == name)
}

/// Hashes a script's tokens, to detect copies. Comments, layout, the spelling of numbers and the names of loaded files
/// are ignored. Returns `None` if the text has nothing else.
pub fn token_hash(text: &str) -> Option<u64> {
    use rhai::Token::{Comma, Const, EOF, Equals, Identifier, Import, IntegerConstant, SemiColon, StringConstant};
    let text = [text];
    let engine = Engine::new_raw();
    let mut kept = Vec::new();
    for (token, _) in engine.lex(&text).0.take(text[0].len()).take_while(|(token, _)| *token != EOF) {
        match (&kept[..], &token) {
            (_, Comma | SemiColon | rhai::Token::Comment(_)) | ([.., Import], StringConstant(_)) => {}
            ([.., Const, Identifier(name), Equals], StringConstant(_)) if name.as_str() == "EXTENDS" => {
                kept.truncate(kept.len() - 3);
            }
            _ => kept.push(token),
        }
    }
    let spelling = |token: &rhai::Token| match token {
        IntegerConstant(number) => format!("{} ", *number as f64),
        rhai::Token::FloatConstant(number) => format!("{} ", *number.0),
        other => format!("{other:?} "),
    };
    let spelt: String = kept.iter().map(spelling).collect();
    (!kept.is_empty()).then(|| twox_hash::XxHash3_64::oneshot(spelt.as_bytes()))
}

/// The names and parameter counts of the functions that an engine provides.
pub fn native_functions(engine: &Engine) -> Vec<(String, usize)> {
    let mut functions =
        engine.collect_fn_metadata(None, |info| Some((info.metadata.name.to_string(), info.metadata.num_params)), true);
    functions.retain(|(name, _)| !name.contains(SUFFIX));
    functions
}

/// The value of a top-level constant, if the running script has defined it yet.
pub fn constant_so_far(context: &EvalContext, name: &str) -> Option<Dynamic> {
    context.global_runtime_state().constants.as_ref()?.read().ok()?.get(name).cloned()
}

/// The depth of the interpreter's call stack.
pub fn call_level(context: &EvalContext) -> usize {
    context.call_level()
}

pub fn syntax(Parsed { ast, tokens }: &Parsed, offsets: &Offsets) -> Syntax {
    let places = function_places(tokens);
    let closures = ast.iter_fn_def().filter(|definition| definition.name.starts_with("anon$"));
    let converter = Converter { offsets, closures: closures.map(|closure| (closure.name.as_str(), closure)).collect() };
    let mut functions = Vec::new();
    for definition in ast.iter_fn_def() {
        let key = (definition.name.as_str(), definition.params.len(), definition.this_type.is_some());
        let Some(&(at, body_start)) = places.get(&key) else { continue };
        let Body { statements, constants } = body_of(definition);
        functions.push(Function {
            name: definition.name.to_string(),
            receiver: definition.this_type.as_ref().map(ToString::to_string),
            parameters: definition.params.iter().map(ToString::to_string).collect(),
            body: converter.statements(&statements, at),
            constants,
            at,
            body_start,
        });
    }
    functions.sort_by_cached_key(|f| (f.name.clone(), f.parameters.len(), f.receiver.clone()));
    Syntax { top_level: ast.statements().iter().map(|statement| converter.statement(statement)).collect(), functions }
}

/// Finds the offsets of each function's name and body. The key is its name, its arity and whether it is a typed method.
fn function_places(tokens: &[(Token, At)]) -> HashMap<(&str, usize, bool), (At, At)> {
    let mut places = HashMap::new();
    for head in (0..tokens.len()).filter_map(|index| function_head(tokens, index)) {
        let rest = &tokens[head.index + 1..];
        let parameters = &rest[..rest.iter().position(|(token, _)| *token == Token::Symbol("{")).unwrap_or(0)];
        let arity = parameters.iter().filter(|(token, _)| matches!(token, Token::Name(_))).count();
        let body_start = rest[parameters.len()].1 + 1;
        places.insert((head.name, arity, !head.receiver.is_empty()), (head.at, body_start));
    }
    places
}

/// The body of a function or a closure, copied out of Rhai's AST.
#[derive(Default)]
struct Body {
    statements: Vec<Stmt>,
    /// The names that the body declares with `const`.
    constants: Vec<String>,
}

fn body_of(function: &Arc<ScriptFuncDef>) -> Body {
    let mut body = Body::default();
    // Rhai does not expose a function's body, but walking an AST that holds only this function visits it.
    let mut alone = rhai::Module::new();
    alone.set_script_fn(function.clone());
    AST::new_from_module(alone).walk(&mut |path| {
        if let [ASTNode::Stmt(statement)] = path {
            body.statements.push((*statement).clone());
        }
        if let Some(ASTNode::Stmt(Stmt::Var(parts, flags, _))) = path.last()
            && flags.contains(ASTFlags::CONSTANT)
        {
            body.constants.push(parts.0.name.to_string());
        }
        true
    });
    body
}

struct Converter<'a> {
    offsets: &'a Offsets,
    closures: HashMap<&'a str, &'a Arc<ScriptFuncDef>>,
}

impl Converter<'_> {
    fn at(&self, position: Position) -> At {
        self.offsets.of(position).unwrap_or(0)
    }

    fn statements(&self, statements: &[Stmt], at: At) -> Expr {
        Expr { kind: Kind::Block(statements.iter().map(|statement| self.statement(statement)).collect()), at }
    }

    fn block(&self, block: &StmtBlock) -> Expr {
        self.statements(block.statements(), self.at(block.position()))
    }

    fn boxed(&self, expr: &rhai::Expr) -> Box<Expr> {
        Box::new(self.expr(expr))
    }

    fn all(&self, exprs: &[rhai::Expr]) -> Vec<Expr> {
        exprs.iter().map(|expr| self.expr(expr)).collect()
    }

    fn statement(&self, statement: &Stmt) -> Expr {
        let at = self.at(statement.position());
        let repeat = |flow: &rhai::FlowControl, after_body: Option<bool>| {
            let condition = match &flow.expr {
                rhai::Expr::Unit(_) if after_body.is_none() => Expr { kind: Kind::Bool(true), at },
                condition => self.expr(condition),
            };
            Kind::Loop(Box::new(Loop { condition, body: self.block(&flow.body), after_body }))
        };
        let optional = |value: &Option<Box<rhai::Expr>>| value.as_deref().map(|value| self.boxed(value));
        let kind = match statement {
            Stmt::Expr(expr) => return self.expr(expr),
            Stmt::Block(block) => return self.block(block),
            Stmt::Noop(_) | Stmt::Share(_) | Stmt::Export(..) => Kind::Unit,
            Stmt::If(flow, _) => {
                Kind::If(Box::new([self.expr(&flow.expr), self.block(&flow.body), self.block(&flow.branch)]))
            }
            Stmt::Switch(switch, _) => self.switch(&switch.0, &switch.1),
            Stmt::While(flow, _) => repeat(flow, None),
            Stmt::Do(flow, flags, _) => repeat(flow, Some(!flags.contains(ASTFlags::NEGATED))),
            Stmt::For(parts, _) => {
                let (variable, counter, flow) = &**parts;
                let (variable, counter) = (variable.name.to_string(), counter.as_ref().map(|it| it.name.to_string()));
                let (over, body) = (self.expr(&flow.expr), self.block(&flow.body));
                Kind::For(Box::new(For { variable, counter, over, body }))
            }
            Stmt::Var(parts, ..) => {
                let kind = Kind::Let(parts.0.name.to_string(), self.boxed(&parts.1));
                return Expr { kind, at: self.at(parts.0.pos) };
            }
            Stmt::Assignment(parts) => {
                let operator = parts.0.get_op_assignment_info().map(|info| info.5);
                Kind::Assign(operator, self.boxed(&parts.1.lhs), self.boxed(&parts.1.rhs))
            }
            Stmt::FnCall(call, _) => self.call(call, at),
            Stmt::TryCatch(flow, _) => {
                let name = if let rhai::Expr::Variable(variable, ..) = &flow.expr {
                    Some(variable.1.to_string())
                } else {
                    None
                };
                Kind::Try(Box::new(self.block(&flow.body)), name, Box::new(self.block(&flow.branch)))
            }
            Stmt::BreakLoop(value, flags, _) if flags.contains(ASTFlags::BREAK) => Kind::Break(optional(value)),
            Stmt::BreakLoop(..) => Kind::Continue,
            Stmt::Return(value, flags, _) if flags.contains(ASTFlags::BREAK) => Kind::Throw(optional(value)),
            Stmt::Return(value, ..) => Kind::Return(optional(value)),
            _ => Kind::Other("this statement", Vec::new()),
        };
        Expr { kind, at }
    }

    fn expr(&self, expr: &rhai::Expr) -> Expr {
        use rhai::Expr as E;
        let at = self.at(expr.position());
        let kind = match expr {
            // A closure that captures variables is wrapped in a block that shares them.
            E::Stmt(block) => match block.statements() {
                [Stmt::Share(_), closure] => return self.statement(closure),
                _ => return self.block(block),
            },
            E::Dot(link, ..) | E::Index(link, ..) => return self.chain(self.expr(&link.lhs), expr),
            E::Unit(_) => Kind::Unit,
            E::BoolConstant(value, _) => Kind::Bool(*value),
            E::IntegerConstant(value, _) => Kind::Int(*value),
            E::FloatConstant(value, _) => Kind::Float(**value),
            E::StringConstant(value, _) => Kind::Text(value.to_string()),
            E::DynamicConstant(value, _) => self.literal(value, 0),
            E::CharConstant(value, _) => Kind::Char(*value),
            E::InterpolatedString(parts, _) => Kind::Other("a string with `${..}`", self.all(parts)),
            E::Array(items, _) => Kind::Array(self.all(items)),
            E::Map(map, _) => {
                let entry = |(key, value): &(rhai::Ident, E)| MapEntry {
                    key: key.name.to_string(),
                    at: self.at(key.pos),
                    value: self.expr(value),
                };
                Kind::Map(map.0.iter().map(entry).collect())
            }
            E::Variable(variable, ..) => Kind::Variable(variable.1.to_string()),
            E::ThisPtr(_) => Kind::Variable("this".to_owned()),
            E::FnCall(call, _) => self.call(call, at),
            E::And(parts, _) => Kind::And(self.all(parts)),
            E::Or(parts, _) => Kind::Or(self.all(parts)),
            E::Coalesce(parts, _) => Kind::Coalesce(self.all(parts)),
            _ => Kind::Other("this expression", Vec::new()),
        };
        Expr { kind, at }
    }

    /// Converts a constant. Rhai stores a closure as a constant pointer to an anonymous function, whose first
    /// `captures` parameters are the captured variables.
    fn literal(&self, value: &Dynamic, captures: usize) -> Kind {
        let closure = value.read_lock::<FnPtr>().and_then(|pointer| self.closures.get(pointer.fn_name()).copied());
        if let Some(closure) = closure {
            let own = closure.params.iter().skip(captures).map(ToString::to_string).collect();
            return Kind::Closure(own, Box::new(self.statements(&body_of(closure).statements, 0)));
        }
        let text = || value.as_immutable_string_ref().map(|text| Kind::Text(text.to_string()));
        let plain = value.as_int().map(Kind::Int).or_else(|_| value.as_bool().map(Kind::Bool)).or_else(|_| text());
        let plain = plain.or_else(|_| value.as_char().map(Kind::Char));
        plain.unwrap_or(Kind::Other("a value of this type here", Vec::new()))
    }

    fn call(&self, call: &rhai::FnCallExpr, at: At) -> Kind {
        if let ("curry", [rhai::Expr::DynamicConstant(pointer, _), captured @ ..]) =
            (call.name.as_str(), &call.args[..])
        {
            return self.literal(pointer, captured.len());
        }
        let kind = Kind::Call(call.name.to_string(), self.all(&call.args));
        if call.capture_parent_scope { Kind::Other(CALL_IN_CALLERS_SCOPE, vec![Expr { kind, at }]) } else { kind }
    }

    /// Converts a chain such as `a.b[c].d`. Rhai nests it to the right, and our tree to the left, in evaluation order.
    fn chain(&self, mut base: Expr, mut link: &rhai::Expr) -> Expr {
        use rhai::Expr as E;
        while let E::Dot(parts, flags, _) | E::Index(parts, flags, _) = link {
            let (step, should_continue) = match &parts.rhs {
                E::Dot(next, ..) | E::Index(next, ..) if !flags.contains(ASTFlags::BREAK) => (&next.lhs, true),
                last => (last, false),
            };
            let kind = match (link, step) {
                (E::Dot(..), E::Property(property, _)) => Kind::Property(Box::new(base), property.2.to_string()),
                (E::Dot(..), E::MethodCall(call, _)) => {
                    Kind::Method(call.name.to_string(), [base].into_iter().chain(self.all(&call.args)).collect())
                }
                (E::Dot(..), _) => Kind::Other("this expression", vec![base]),
                _ => Kind::Index(Box::new(base), self.boxed(step)),
            };
            base = Expr { kind, at: self.at(step.position()) };
            if !should_continue {
                break;
            }
            link = &parts.rhs;
        }
        base
    }

    fn switch(&self, subject: &rhai::Expr, switch: &rhai::SwitchCasesCollection) -> Kind {
        let is_range =
            |value: &Dynamic| value.is::<std::ops::Range<i64>>() || value.is::<std::ops::RangeInclusive<i64>>();
        let literals = switch.cases.values().filter(|case| !is_range(&case.value));
        let mut cases: Vec<(Pattern, usize)> = literals
            .flat_map(|case| case.blocks.iter().map(|&arm| (Pattern::Literal(self.literal(&case.value, 0)), arm)))
            .collect();
        cases.sort_by_cached_key(|(pattern, arm)| (*arm, format!("{pattern:?}")));
        cases.extend(switch.ranges.iter().map(|range| match range {
            RangeCase::ExclusiveInt(range, arm) => {
                (Pattern::Range { start: range.start, end: range.end, inclusive: false }, *arm)
            }
            RangeCase::InclusiveInt(range, arm) => {
                (Pattern::Range { start: *range.start(), end: *range.end(), inclusive: true }, *arm)
            }
        }));
        cases.extend(switch.def_case.map(|arm| (Pattern::Anything, arm)));
        let arms = switch.expressions.iter().map(|BinaryExpr { lhs, rhs }| [self.expr(lhs), self.expr(rhs)]).collect();
        Kind::Switch(Box::new(Switch { subject: self.expr(subject), cases, arms }))
    }
}
