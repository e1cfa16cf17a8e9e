// The preview as a person uses it, in the browser that $PREVIEW_BROWSER names. One process, so one start of the browser.
import "./materials.js";
import "./controls.js";
import "./overlays.js";
import "./watch.js";
