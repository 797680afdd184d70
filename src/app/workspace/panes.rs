//! The panes, and the coordination between them.

use std::rc::Rc;

use super::{
    Checkpoint, Effects, NavigationTarget, Pane, PaneAction, PaneId, PaneState, WorkspaceAction, WorkspaceState,
};
use crate::app::options::{DisplayOption, DisplayOptions};
use crate::app::project::Document;
use crate::app::tasks::{ComputeDiff, DiffResult, Request, TaskResults, Unavailable, Validate};
use crate::app::views::{ViewCategory, ViewKind, diff, disassembly, pseudocode, source};
use crate::diff::DiffSide;
use crate::validate::is_partial_module;

/// Cheap to clone, so that each render gets a snapshot.
#[derive(Clone)]
pub struct Workspace {
    /// Never empty.
    pub panes: Vec<Rc<Pane>>,
    /// The pane that the keyboard, the outline and the inspector belong to.
    pub active_id: PaneId,
    pub is_linked: bool,
    /// The primary document, which never closes, and then those that it is compared with.
    pub documents: Vec<Rc<Document>>,
    results: Rc<TaskResults>,
    /// A state from a URL, which is restored again once the rows that it refers to have loaded.
    pending_state: Option<WorkspaceState>,
}

impl Workspace {
    pub fn new(document: Rc<Document>, options: DisplayOptions) -> Self {
        Self::from_state(vec![document], options, &WorkspaceState::default())
    }

    /// Several `documents` are compared, unless `state` says otherwise. `options` applies if `state` has none.
    pub fn from_state(documents: Vec<Rc<Document>>, options: DisplayOptions, state: &WorkspaceState) -> Self {
        let (options, default_state) = (state.panes[0].options.unwrap_or(options), PaneState::default());
        let default_view = if documents.len() > 1 { &diff::VIEW } else { &disassembly::VIEW };
        let panes = Vec::from_iter((0..state.panes.len().max(documents.len())).map(|pane_index| {
            let state = state.panes.get(pane_index).unwrap_or(&default_state);
            let document = &documents[state.module_index.unwrap_or(pane_index).min(documents.len() - 1)];
            if let Some(values) = &state.specialization {
                document.set_specialization(values.clone());
            }
            Rc::new(Pane::new(document.clone(), state.options.unwrap_or(options), state.view.unwrap_or(default_view)))
        }));
        let active_id = PaneId(state.active_index.min(panes.len() - 1));
        let mut workspace = Self {
            panes,
            active_id,
            is_linked: state.is_linked,
            documents,
            results: Rc::default(),
            pending_state: None,
        };
        workspace.distribute_results();
        workspace.restore_state(state.clone());
        workspace
    }

    pub fn to_state(&self) -> WorkspaceState {
        let to_pane_state = |(pane_index, pane): (usize, &Rc<Pane>)| {
            let is_first_of_document = !self.panes[..pane_index].iter().any(|earlier| earlier.has_same_document(pane));
            PaneState {
                module_index: self
                    .documents
                    .iter()
                    .position(|document| document.id == pane.document.id)
                    .filter(|_| self.documents.len() > 1),
                view: Some(pane.view_kind).filter(|kind| self.panes.len() > 1 || *kind != &disassembly::VIEW),
                specialization: Some(pane.document.reflection().specialization.clone())
                    .filter(|values| is_first_of_document && !values.is_empty()),
                ..pane.to_state()
            }
        };
        self.pending_state.clone().unwrap_or_else(|| WorkspaceState {
            panes: self.panes.iter().enumerate().map(to_pane_state).collect(),
            active_index: self.active_id.0,
            is_linked: self.is_linked,
        })
    }

    pub fn get_checkpoint(&self) -> Checkpoint {
        Checkpoint { target: self.get_navigation_target(), state: self.to_state() }
    }

    pub fn get_navigation_target(&self) -> NavigationTarget {
        let pane = self.active_pane();
        NavigationTarget { pane_id: self.active_id, document_id: pane.document.id, state: pane.get_navigation_state() }
    }

    /// Restores `target` in its own pane, or else in any pane that shows its document.
    pub fn restore_target(&mut self, target: NavigationTarget) {
        let shows_document =
            |pane_id: &PaneId| self.get_pane(*pane_id).is_some_and(|pane| pane.document.id == target.document_id);
        if let Some(pane_id) = [target.pane_id].into_iter().chain(self.list_pane_ids()).find(shows_document) {
            self.update(WorkspaceAction::Pane(pane_id, PaneAction::Restore(target.state)));
        }
    }

    pub fn list_pane_ids(&self) -> impl Iterator<Item = PaneId> + use<> {
        (0..self.panes.len()).map(PaneId)
    }

    pub fn get_pane(&self, pane_id: PaneId) -> Option<&Rc<Pane>> {
        self.panes.get(pane_id.0)
    }

    pub fn active_pane(&self) -> &Rc<Pane> {
        &self.panes[self.active_id.0]
    }

    /// The pane that has a search, or else the active one.
    pub fn find_pane_id(&self) -> PaneId {
        self.panes.iter().position(|pane| pane.find.is_some()).map_or(self.active_id, PaneId)
    }

    pub fn shows_primary_document(&self, pane_id: PaneId) -> bool {
        self.get_pane(pane_id).is_some_and(|pane| pane.document.id == self.documents[0].id)
    }

    /// A pane can close if another one shows the primary document.
    pub fn can_close(&self, pane_id: PaneId) -> bool {
        let shows_compared_only = !self.shows_primary_document(pane_id) && self.panes.len() > 1;
        shows_compared_only || self.list_pane_ids().any(|other| other != pane_id && self.shows_primary_document(other))
    }

    /// Returns the diff between a pane and its neighbor, if they show different documents.
    pub fn get_diff(&self, pane_id: PaneId) -> Option<Result<DiffResult, Unavailable>> {
        let (old, new) =
            (self.get_pane(pane_id.min(pane_id.neighbor()))?, self.get_pane(pane_id.max(pane_id.neighbor()))?);
        let documents = [old.document.clone(), new.document.clone()];
        let task = ComputeDiff { includes_debug: !old.options.has(DisplayOption::HideDebug) };
        (!old.has_same_document(new))
            .then(|| self.results.get(&task, &documents).map(|diff| DiffResult { documents, diff }))
    }

    /// Returns the requests that the user is waiting for.
    pub fn list_requests(&self) -> Vec<Request> {
        let diffs = self.list_pane_ids().filter_map(|pane_id| self.get_diff(pane_id)?.err()?.request().cloned());
        self.panes.iter().flat_map(|pane| pane.list_requests().cloned()).chain(diffs).collect()
    }

    /// Returns the request to validate the next document. A partial module is not validated.
    pub fn get_validation_request(&self) -> Option<Request> {
        let mut documents =
            self.documents.iter().filter(|document| !document.is_validated() && !is_partial_module(document.module()));
        documents
            .find_map(|document| self.results.get(&Validate, std::slice::from_ref(document)).err()?.request().cloned())
    }

    pub fn update(&mut self, action: WorkspaceAction) -> Effects {
        let pending_state = self.pending_state.take();
        let changes_panes =
            matches!(action, WorkspaceAction::ToggleSplit | WorkspaceAction::Close(_) | WorkspaceAction::Compare(..));
        let should_update_url = changes_panes
            || matches!(
                action,
                WorkspaceAction::SetLinked(_)
                    | WorkspaceAction::ShowDocument(..)
                    | WorkspaceAction::Swap
                    | WorkspaceAction::Specialize(..)
            );
        match action {
            WorkspaceAction::Pane(pane_id, action) if self.get_pane(pane_id).is_some() => {
                return self.apply_pane_action(pane_id, action);
            }
            WorkspaceAction::Scroll(pane_id) if self.get_pane(pane_id).is_some() => self.follow_scroll(pane_id),
            WorkspaceAction::Focus(pane_id) => {
                (self.active_id, self.pending_state) = (pane_id.min(PaneId(self.panes.len() - 1)), pending_state)
            }
            WorkspaceAction::ToggleSplit if self.get_pane(self.active_id.neighbor()).is_some() => {
                self.close_pane(self.active_id.neighbor())
            }
            WorkspaceAction::ToggleSplit => self.split_pane(),
            WorkspaceAction::Close(pane_id) if self.get_pane(pane_id).is_some() && self.panes.len() > 1 => {
                self.close_pane(pane_id)
            }
            WorkspaceAction::SetLinked(is_linked) => {
                self.is_linked = is_linked;
                self.follow_scroll(self.active_id);
            }
            WorkspaceAction::Compare(pane_id, document) => self.compare_with(pane_id, document),
            WorkspaceAction::ShowDocument(pane_id, document) if let Some(pane) = self.get_pane(pane_id) => {
                self.panes[pane_id.0] = Rc::new(Pane::new(document, pane.options, pane.view_kind));
                self.synchronize_panes();
            }
            WorkspaceAction::Swap if self.get_pane(self.active_id.neighbor()).is_some() => {
                self.panes.swap(self.active_id.0, self.active_id.neighbor().0);
                self.active_id = self.active_id.neighbor();
                self.synchronize_panes();
            }
            WorkspaceAction::Specialize(document, values) => {
                document.set_specialization(values);
                self.distribute_results();
            }
            WorkspaceAction::AddSourceTexts(document, texts) => {
                document.add_source_texts(texts);
                self.distribute_results();
            }
            WorkspaceAction::FinishRequest(request, result) => {
                let results = Rc::make_mut(&mut self.results);
                results.insert(request, result);
                results.retain_documents(&self.documents);
                self.receive_results(pending_state);
            }
            WorkspaceAction::Retry => {
                Rc::make_mut(&mut self.results).remove_errors();
                self.pending_state = pending_state;
                self.distribute_results();
            }
            _ => {}
        }
        Effects { jump_origin: None, should_focus_view: changes_panes, should_update_url }
    }

    fn get_pane_mut(&mut self, pane_id: PaneId) -> &mut Pane {
        Rc::make_mut(&mut self.panes[pane_id.0])
    }

    /// Calls `change` on each pane other than the leader.
    fn change_followers(&mut self, leader_id: PaneId, mut change: impl FnMut(&mut Pane, &Pane)) {
        let leader = self.panes[leader_id.0].clone();
        for pane_id in self.list_pane_ids().filter(|pane_id| *pane_id != leader_id) {
            change(self.get_pane_mut(pane_id), &leader);
        }
    }

    fn follow_pane(&mut self, leader_id: PaneId) {
        let is_linked = self.is_linked;
        self.change_followers(leader_id, |follower, leader| follower.follow_pane(leader, is_linked));
        self.link_rows();
    }

    fn follow_scroll(&mut self, leader_id: PaneId) {
        let is_linked = self.is_linked;
        self.change_followers(leader_id, |follower, leader| follower.follow_scroll(leader, is_linked));
    }

    fn link_rows(&mut self) {
        for pane_id in self.list_pane_ids() {
            let neighbor = self.get_pane(pane_id.neighbor()).cloned();
            self.get_pane_mut(pane_id).link_rows(neighbor.as_deref());
        }
    }

    /// Gives the documents and panes the current results. A diff view without a diff becomes the disassembly.
    fn distribute_results(&mut self) {
        for document in self.documents.iter().filter(|document| !document.is_validated()) {
            self.results
                .get(&Validate, std::slice::from_ref(document))
                .into_iter()
                .for_each(|report| document.set_report(report));
        }
        for pane_id in self.list_pane_ids() {
            let (diff, results) = (self.get_diff(pane_id), self.results.clone());
            let (pane, side) = (self.get_pane_mut(pane_id), DiffSide::ALL[pane_id.0 % 2]);
            if diff.is_none() && pane.view_kind == &diff::VIEW {
                pane.apply_action(PaneAction::ShowView(&disassembly::VIEW));
            }
            pane.set_results(results, diff.and_then(Result::ok).map(|result| (result, side)));
        }
        self.change_followers(self.active_id, |follower, leader| follower.follow_view(leader));
    }

    fn receive_results(&mut self, pending_state: Option<WorkspaceState>) {
        let was_loading = Vec::from_iter(self.list_pane_ids().map(|pane_id| self.is_waiting_for_rows(pane_id)));
        self.distribute_results();
        let loaded_id =
            self.list_pane_ids().find(|pane_id| was_loading[pane_id.0] && !self.is_waiting_for_rows(*pane_id));
        match (loaded_id, pending_state) {
            (Some(_), Some(state)) => self.restore_state(state),
            (Some(pane_id), None) if self.get_diff(pane_id).is_none() => self.follow_pane(self.choose_leader(pane_id)),
            (Some(_), None) => self.follow_pane(self.active_id),
            (None, pending_state) => self.pending_state = pending_state,
        }
    }

    /// Whether the pane's rows, or their mapping to the neighbor's, will change when a request finishes.
    fn is_waiting_for_rows(&self, pane_id: PaneId) -> bool {
        self.panes[pane_id.0].is_loading_rows() || matches!(self.get_diff(pane_id), Some(Err(Unavailable::Loading(_))))
    }

    /// A pane that shows a new view takes its position from its neighbor, if that shows text.
    fn choose_leader(&self, changed_id: PaneId) -> PaneId {
        let neighbor = self.get_pane(changed_id.neighbor());
        if neighbor.is_some_and(|neighbor| neighbor.view_kind.category == ViewCategory::Text) {
            changed_id.neighbor()
        } else {
            changed_id
        }
    }

    /// Call after the panes or their documents have changed.
    fn synchronize_panes(&mut self) {
        Rc::make_mut(&mut self.results).retain_documents(&self.documents);
        self.distribute_results();
        self.follow_pane(self.active_id);
    }

    fn restore_state(&mut self, state: WorkspaceState) {
        // The other panes first follow the active one, and then take what `state` says of their own positions.
        let active_id = self.active_id;
        for pane_id in [active_id].into_iter().chain(self.list_pane_ids().filter(|pane_id| *pane_id != active_id)) {
            state
                .panes
                .get(pane_id.0)
                .into_iter()
                .for_each(|pane_state| self.get_pane_mut(pane_id).restore_state(pane_state));
            if pane_id == active_id {
                self.follow_pane(pane_id);
            } else {
                self.change_followers(pane_id, |follower, leader| follower.follow_view(leader));
            }
        }
        self.link_rows();
        // The rows of a cancelled or failed request can still arrive after `Retry`.
        let lacks_rows = |pane_id: PaneId| {
            let pane = &self.panes[pane_id.0];
            pane.view_kind.category == ViewCategory::Text && !pane.shows_rows()
                || matches!(self.get_diff(pane_id), Some(Err(_)))
        };
        self.pending_state = self.list_pane_ids().any(lacks_rows).then_some(state);
    }

    fn split_pane(&mut self) {
        let pane = self.active_pane();
        let view_kind: &'static ViewKind = match pane.view_kind == &disassembly::VIEW {
            true if pane.document.analysis.sources().has_text() => &source::VIEW,
            true => &pseudocode::VIEW,
            false => &disassembly::VIEW,
        };
        self.panes.push(Rc::new(Pane::new(pane.document.clone(), pane.options, view_kind)));
        self.synchronize_panes();
    }

    /// If the pane is the last with the primary document, its neighbor closes instead.
    fn close_pane(&mut self, pane_id: PaneId) {
        self.panes.remove(if self.can_close(pane_id) { pane_id } else { pane_id.neighbor() }.0);
        if !self.list_pane_ids().any(|pane_id| self.shows_primary_document(pane_id)) {
            self.panes[0] =
                Rc::new(Pane::new(self.documents[0].clone(), self.panes[0].options, self.panes[0].view_kind));
        }
        self.documents.retain(|document| self.panes.iter().any(|pane| pane.document.id == document.id));
        self.active_id = PaneId::FIRST;
        self.synchronize_panes();
    }

    fn compare_with(&mut self, pane_id: PaneId, document: Rc<Document>) {
        self.documents = vec![self.documents[0].clone(), document];
        self.panes = Vec::from_iter([PaneId::FIRST, PaneId::FIRST.neighbor()].map(|new_id| {
            let options = self.get_pane(new_id).unwrap_or(&self.panes[0]).options;
            Rc::new(Pane::new(self.documents[usize::from(new_id == pane_id)].clone(), options, &diff::VIEW))
        }));
        self.synchronize_panes();
    }

    fn apply_pane_action(&mut self, mut pane_id: PaneId, action: PaneAction) -> Effects {
        // A jump that this view cannot show goes to a neighbor with the same document that can.
        let pane = &self.panes[pane_id.0];
        let can_take_over =
            |neighbor: &Rc<Pane>| neighbor.has_same_document(pane) && neighbor.can_apply_in_view(&action);
        if !pane.can_apply_in_view(&action) && self.get_pane(pane_id.neighbor()).is_some_and(can_take_over) {
            pane_id = pane_id.neighbor();
        }
        let previous = self.panes[pane_id.0].clone();
        // Of the matches that are found while the user types, only the first adds a history entry.
        let is_first_match = matches!(action, PaneAction::SetMatches { .. })
            && previous.find.as_ref().is_some_and(|find| find.should_jump && !find.has_jumped);
        let replaces_tables =
            matches!(action, PaneAction::SetQuery(_)) && previous.view_kind.category == ViewCategory::Tables;
        let origin =
            (action.is_jump() || is_first_match || replaces_tables || matches!(action, PaneAction::StepMatch(_)))
                .then(|| self.get_checkpoint());

        self.get_pane_mut(pane_id).apply_action(action.clone());
        let has_moved = self.panes[pane_id.0].cursor != previous.cursor;
        let is_incidental = matches!(action, PaneAction::SetMatches { .. } | PaneAction::SetQuery(_)) && !has_moved;
        self.active_id = if is_incidental { self.active_id } else { pane_id };
        self.change_followers(pane_id, |follower, _| {
            get_follower_action(follower, &action).into_iter().for_each(|action| follower.apply_action(action))
        });
        if matches!(action, PaneAction::SetOptions(_) | PaneAction::ShowView(_) | PaneAction::Restore(_)) {
            self.distribute_results();
        }
        let is_new_view = matches!(action, PaneAction::ShowView(kind) if kind != previous.view_kind);
        if !is_incidental {
            self.follow_pane(if is_new_view { self.choose_leader(pane_id) } else { pane_id });
        }
        Effects {
            jump_origin: origin.filter(|origin| origin.target != self.get_navigation_target()),
            should_focus_view: action.is_jump(),
            // Browsers limit the rate of URL changes, which a held key would exceed.
            should_update_url: !matches!(
                action,
                PaneAction::MoveCursor { .. } | PaneAction::StepId(_) | PaneAction::StepChange(_)
            ),
        }
    }
}

/// Returns what `follower` does when another pane applies `action`.
fn get_follower_action(follower: &Pane, action: &PaneAction) -> Option<PaneAction> {
    match *action {
        // Only one pane has a search.
        PaneAction::SetQuery(_) => Some(PaneAction::SetQuery(String::new())),
        PaneAction::SetOptions(options) => {
            Some(PaneAction::SetOptions(options.with_value_from(DisplayOption::GlslangStyle, follower.options)))
        }
        PaneAction::ShowView(kind) if kind == &diff::VIEW => Some(action.clone()),
        PaneAction::StepChange(_) if follower.context().diff.is_some() => Some(PaneAction::ShowView(&diff::VIEW)),
        _ => None,
    }
}
