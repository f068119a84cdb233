/** Stands in for force-graph's tooltip, which takes HTML. Labels are painted on the canvas. */
export default class NoTooltip {
  content() {
    return this;
  }
}
