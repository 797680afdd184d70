//! The properties of most components: a snapshot of the workspace or of one pane, and a dispatcher.

use std::ops::Deref;
use std::rc::Rc;

use spvscope::app::workspace::{Pane, PaneAction, PaneId, Workspace, WorkspaceAction};
use web_sys::Element;
use yew::{Callback, Properties};

use crate::message::{Dispatch, Message};

/// A property that is too large to compare by value.
pub struct ByAddress<T>(pub Rc<T>);

#[derive(Clone, PartialEq, Properties)]
pub struct WorkspaceProps {
    pub workspace: ByAddress<Workspace>,
    pub dispatch: Dispatch,
}

#[derive(Clone, PartialEq, Properties)]
pub struct PaneProps {
    pub pane: ByAddress<Pane>,
    pub pane_id: PaneId,
    pub is_active: bool,
    pub has_neighbor: bool,
    pub dispatch: Dispatch,
}

impl<T> Clone for ByAddress<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> PartialEq for ByAddress<T> {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl<T> Deref for ByAddress<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl Deref for PaneProps {
    type Target = Pane;

    fn deref(&self) -> &Pane {
        &self.pane
    }
}

/// Returns the pane that contains `element`.
pub fn find_pane_id(element: &Element) -> Option<PaneId> {
    element.closest("[data-pane]").ok()??.get_attribute("data-pane")?.parse().ok().map(PaneId)
}

impl WorkspaceProps {
    pub fn get_pane(&self, pane_id: PaneId) -> PaneProps {
        PaneProps {
            pane: ByAddress(self.workspace.panes[pane_id.0].clone()),
            pane_id,
            is_active: pane_id == self.workspace.active_id,
            has_neighbor: self.workspace.panes.len() > 1,
            dispatch: self.dispatch.clone(),
        }
    }

    pub fn active_pane(&self) -> PaneProps {
        self.get_pane(self.workspace.active_id)
    }

    /// Returns the pane that contains `element`. The side panels belong to the active pane.
    pub fn get_pane_around(&self, element: &Element) -> PaneProps {
        let pane_id = find_pane_id(element).filter(|pane_id| self.workspace.get_pane(*pane_id).is_some());
        self.get_pane(pane_id.unwrap_or(self.workspace.active_id))
    }

    /// Returns an event handler that dispatches `action`.
    pub fn create_handler<E: 'static>(&self, action: WorkspaceAction) -> Callback<E> {
        self.dispatch.reform(move |_| Message::Workspace(action.clone()))
    }
}

impl PaneProps {
    pub fn dispatch_action(&self, action: PaneAction) {
        self.dispatch.emit(Message::Workspace(WorkspaceAction::Pane(self.pane_id, action)));
    }

    /// Returns a callback that dispatches the action that `create_action` makes of its argument.
    pub fn create_callback<T: 'static>(&self, create_action: impl Fn(T) -> PaneAction + 'static) -> Callback<T> {
        let pane_id = self.pane_id;
        self.dispatch.reform(move |value| Message::Workspace(WorkspaceAction::Pane(pane_id, create_action(value))))
    }

    /// Returns an event handler that dispatches `action`.
    pub fn create_handler<E: 'static>(&self, action: PaneAction) -> Callback<E> {
        self.create_callback(move |_| action.clone())
    }
}
