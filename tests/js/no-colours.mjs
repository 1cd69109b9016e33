// On a terminal, Node's test runner asks for colours, and the programs whose output tests read would inherit that.
delete process.env.FORCE_COLOR;
