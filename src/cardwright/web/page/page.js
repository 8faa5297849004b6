// Start the page, and move between its three places.

import { $ } from "./actions.js";
import { ask } from "./api.js";
import { handPlace } from "./hand.js";
import { warn } from "./notices.js";
import { routinePlace } from "./routine.js";
import { Shelf } from "./shelf.js";
import { stackPlace } from "./stack.js";

function start({ routines, decks, reference }) {
  $("reference").innerHTML = reference; // the package's own manual, and none of the user's text
  const shelf = new Shelf(routines);
  const places = new Map([
    ["routine", routinePlace(shelf, decks)],
    ["stack", stackPlace(shelf, decks)],
    ["hand", handPlace(decks)],
  ]);

  function go() {
    const here = places.has(location.hash.slice(1)) ? location.hash.slice(1) : "routine";
    for (const [name, place] of places) {
      document.querySelector(`[data-place=${name}]`).hidden = name !== here;
      document.querySelector(`[href="#${name}"]`).ariaCurrent = name === here ? "page" : null;
      if (name === here) place.enter?.();
      else place.leave();
    }
  }

  addEventListener("hashchange", go);
  go();
}

ask("library").then(start, (error) => warn("start", error.message));
