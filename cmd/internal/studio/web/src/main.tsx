import { render } from "preact";
import { App } from "./app";
import { takeShortcuts } from "./shortcuts";
import { connect } from "./state/link";
import "./style/index.css";

takeShortcuts();
connect();
render(<App />, document.body);
