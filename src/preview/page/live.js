// Looks out for the news that `bake --watch` leaves beside the page: see page_news.hpp.
import { setText } from "./controls.js";
import { keep, recall } from "./keeping.js";
import { element } from "./unpack.js";

/** @typedef {{stamp: string, baking: boolean, error: string, warnings: string[]}} News */

// Milliseconds between looks, while there is a watcher and while there is none.
const [watchedPause, unwatchedPause] = [150, 750];

/** @param {News} news */
function showNews({ baking, error, warnings }) {
    element("baking", HTMLElement).hidden = !baking;
    element("error", HTMLElement).hidden = !error;
    element("warnings", HTMLElement).hidden = warnings.length === 0;
    setText("error", error);
    setText("warning-count", warnings.length === 1 ? "1 warning" : `${warnings.length} warnings`);
    setText("warning-text", warnings.join("\n"));
}

/** @param {{file: string, stamp: string}} own */
export function followNews({ file, stamp }) {
    // Once for each stamp, or news that another watcher has overtaken would reload the page for ever.
    let reloadedFor = recall("stamp");
    /** @param {News} news */
    const rigidvatNews = (news) => {
        showNews(news);
        if (news.stamp && news.stamp !== reloadedFor) {
            reloadedFor = news.stamp;
            keep("stamp", reloadedFor);
            if (news.stamp !== stamp) {
                location.reload();
            }
        }
    };
    Object.assign(window, { rigidvatNews });

    const look = () => {
        const script = document.createElement("script");
        /** @param {number} pause */
        const lookAgain = (pause) => {
            script.remove();
            setTimeout(look, pause);
        };
        script.onload = () => lookAgain(watchedPause);
        script.onerror = () => {
            showNews({ stamp, baking: false, error: "", warnings: [] });
            lookAgain(unwatchedPause);
        };
        script.src = `${encodeURIComponent(file)}?${Date.now()}`;
        document.head.append(script);
    };
    look();
}
