//! Warnings about search settings that will not do what they seem to say.

use plotwright_core::text::counted;
use plotwright_core::{DepthLimit, Error};
use plotwright_language::Hook;
use plotwright_search::{Settings, Steering};

use super::loaded::Strategy;

impl Strategy {
    pub(super) fn search_warnings(&self) -> impl Iterator<Item = Error> {
        let of_limits = [self.depth_warning(), self.unknown_warning(), self.time_warning()];
        let of_hooks = Steering::ALL.map(|by| self.steering_warning(by));
        of_limits.into_iter().chain([self.threads_warning(), self.clock_warning()]).chain(of_hooks).flatten()
    }

    /// Warns of a steering hook that none of the script's searches calls.
    fn steering_warning(&self, by: Steering) -> Option<Error> {
        let program = self.program();
        let hook = program.hook(Hook::Steer(by))?;
        if program.usage.searches || program.usage.sets_search_keys || self.searches().any(|it| it.is_steered_by(by)) {
            return None;
        }
        let method = match by {
            Steering::Prior => "\"alphabeta\" or \"mcts\"",
            Steering::Noisy => "\"alphabeta\"",
            Steering::Playout => "\"mcts\", with a `rollout` above 0 or none",
        };
        let warning = Error::script(format!("the search of `{}` never calls `{}`", self.name(), hook.name));
        Some(program.script.linked.place(warning.help(format!("it needs the search `method` {method}")), hook.at))
    }

    fn clock_warning(&self) -> Option<Error> {
        let name = self.name();
        if self.has_time_limit() {
            return Some(time_limit_warning(name));
        }
        let declarations = self.declarations();
        let of_plots = declarations.plots.iter().map(|plot| &plot.search);
        let mut all_keys = of_plots.chain([&declarations.search, &self.overrides().search]);
        (self.budget().is_some() && all_keys.any(|keys| keys.contains_key("milliseconds"))).then(|| {
            Error::script(format!("under a budget, the `milliseconds` of `{name}` are ignored"))
                .help("ask for `nodes` in their place: a number past the budget is cut to it")
        })
    }

    /// Warns if a plot asks for more depth than its search can reach.
    fn depth_warning(&self) -> Option<Error> {
        let (name, rules) = (self.name(), self.rules());
        let too_deep = self.searches().filter_map(|settings| Some((settings, self.reach_of(settings)?)));
        let too_deep = too_deep.filter(|(settings, reach)| settings.stated_depth() > Some(reach.moves));
        let (deepest, DepthLimit { moves, reason }) = too_deep.max_by_key(|(settings, _)| settings.depth())?;
        let depth = deepest.depth();
        let message = format!("`{name}` asks for depth {depth}, but searches only {moves} deep under `{rules}`");
        Some(Error::script(message).help(reason))
    }

    /// How deep a search with these settings can go, and why. `None` means that there is no limit.
    fn reach_of(&self, settings: &Settings) -> Option<DepthLimit> {
        if settings.walks_line() {
            return settings.game.why_one_move(settings.method()).map(|reason| DepthLimit { moves: 1, reason });
        }
        match self.rules().properties().depth_limit {
            Some(depth_limit) => Some(DepthLimit { moves: depth_limit.moves + settings.unknown, ..depth_limit }),
            None if settings.method().follows_chance() => None,
            None => Some(DepthLimit { moves: 1, reason: "a beam stops where chance acts, and expectimax goes on" }),
        }
    }

    fn unknown_warning(&self) -> Option<Error> {
        let (name, rules) = (self.name(), self.rules());
        let mut asking = self.searches().filter(|settings| settings.unknown > 0);
        let Some(depth_limit) = rules.properties().depth_limit else {
            asking.next()?;
            let message = format!("`unknown` has no effect under `{rules}`, where nothing is dealt ahead");
            return Some(Error::script(message).help("expectimax follows chance for as far as `depth` says"));
        };
        let known = depth_limit.moves;
        let idle = asking.find(|settings| !settings.looks_past(known))?;
        let message = format!("`unknown` has no effect on `{name}`, whose search stops at depth {}", idle.depth());
        Some(Error::script(message).help(format!("{known} pieces are known, so give it `depth` {known}, or none")))
    }

    /// Warns if the user sets a time limit, but the script's own limit on nodes or depth may stop the search first.
    fn time_warning(&self) -> Option<Error> {
        let given = &self.overrides().search;
        given.get("milliseconds")?;
        let timed = self.searches().find(|settings| settings.time.is_some())?;
        let (limit, lifted) = match (timed.nodes, timed.stated_depth()) {
            (Some(nodes), _) if !given.contains_key("nodes") => (format!("{nodes} nodes"), "nodes=0"),
            (_, Some(depth)) if !given.contains_key("depth") => (format!("depth {depth}"), "depth=32"),
            _ => return None,
        };
        let message = format!("`{}` stops at {limit}, even with time left", self.name());
        Some(Error::script(message).help(format!("to use all the time, add `--search {lifted}`")))
    }

    fn threads_warning(&self) -> Option<Error> {
        if !self.program().usage.prints || self.searches().all(|settings| settings.threads == 1) {
            return None;
        }
        let message = format!("`{}` searches on one thread, because it has a `print` or a `debug`", self.name());
        Some(Error::script(message).help("take those out to use `threads`"))
    }
}

pub fn time_limit_warning(strategy: &str) -> Error {
    Error::script(format!("`{strategy}` searches by the clock, so a seed will not repeat its games"))
        .help("where results must repeat, give it a budget of `nodes` in place of `milliseconds`")
}

pub fn overrun_warning(strategy: &str, budget: u64) -> Error {
    let budget = counted(budget, "node");
    Error::script(format!("`{strategy}` looks ahead past the budget of {budget}, and its weights then choose alone"))
        .help("before each step, check that `turn.nodes_left()` covers all that the step may look at")
}
