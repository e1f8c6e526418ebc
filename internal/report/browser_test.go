package report_test

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"testing"

	"github.com/alsobought/alsobought/internal/clitest"
)

// browser is one tab of a headless Chromium, driven by the DevTools protocol over a pipe.
type browser struct {
	testing.TB

	commands *os.File
	replies  *bufio.Reader
	session  string
	lastID   int
	requests []string // every address that the page asked for
	troubles []string // exceptions, dialogs and what the browser logged
}

type object map[string]any

func newBrowser(tb testing.TB) *browser {
	tb.Helper()
	named := os.Getenv("ALSOBOUGHT_TEST_BROWSER")
	path, err := exec.LookPath(cmp.Or(named, "chromium"))
	if err != nil && named == "" {
		tb.Skip("skipped the browser tests: install chromium, or name it in ALSOBOUGHT_TEST_BROWSER")
	}
	clitest.Check(tb, err)
	profile, err := os.MkdirTemp("", "chromium") //nolint:usetesting // The browser's children may still write there as the test ends.
	clitest.Check(tb, err)
	command := exec.Command(path, "--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
		"--disable-component-update", "--disable-sync", "--disable-dev-shm-usage", "--no-proxy-server", "--remote-debugging-pipe",
		"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--user-data-dir="+profile, "about:blank")
	if os.Geteuid() == 0 {
		command.Args = append(command.Args, "--no-sandbox") // It will not start as root otherwise.
	}
	theirCommands, commands, err := os.Pipe()
	clitest.Check(tb, err)
	replies, theirReplies, err := os.Pipe()
	clitest.Check(tb, err)
	command.ExtraFiles = []*os.File{theirCommands, theirReplies}
	clitest.Check(tb, command.Start())
	theirCommands.Close()
	theirReplies.Close()
	tb.Cleanup(func() {
		commands.Close() // This ends the browser.
		_ = command.Wait()
		replies.Close()
		_ = os.RemoveAll(profile)
	})

	b := &browser{TB: tb, commands: commands, replies: bufio.NewReader(replies)}
	tab := b.call("Target.createTarget", object{"url": "about:blank"})
	b.session = b.call("Target.attachToTarget", object{"targetId": tab.TargetID, "flatten": true}).SessionID
	for _, domain := range []string{"Page", "Network", "Runtime", "Log"} {
		b.call(domain+".enable", object{})
	}
	b.resize(1100, 800)
	return b
}

// reply has the fields of the results that are used here.
type reply struct {
	TargetID, SessionID string
	Result              struct{ Value any }
	ExceptionDetails    json.RawMessage
}

func (b *browser) call(method string, params object) reply {
	b.Helper()
	b.lastID++
	request := object{"id": b.lastID, "method": method, "params": params}
	if b.session != "" {
		request["sessionId"] = b.session
	}
	text, err := json.Marshal(request)
	clitest.Check(b, err)
	_, err = b.commands.Write(append(text, 0))
	clitest.Check(b, err)
	for {
		text, err := b.replies.ReadBytes(0)
		clitest.Check(b, err)
		var message struct {
			ID     int
			Method string
			Params struct{ Request struct{ URL string } }
			Result reply
			Error  json.RawMessage
		}
		clitest.Check(b, json.Unmarshal(text[:len(text)-1], &message))
		switch {
		case message.Method == "Network.requestWillBeSent":
			b.requests = append(b.requests, message.Params.Request.URL)
		case message.Method == "Runtime.exceptionThrown" || message.Method == "Log.entryAdded":
			b.troubles = append(b.troubles, string(text))
		case message.Method == "Page.javascriptDialogOpening" || message.Error != nil || message.Result.ExceptionDetails != nil:
			b.Fatalf("%s %v: %s", method, params, text)
		case message.ID == b.lastID:
			return message.Result
		}
	}
}

// value evaluates JavaScript, in which $ and $$ select one element and all.
func (b *browser) value(expression string) string {
	b.Helper()
	const helpers = "const $ = s => document.querySelector(s), $$ = s => [...document.querySelectorAll(s)];"
	params := object{"expression": "(async () => {" + helpers + "return " + expression + "})()", "awaitPromise": true, "returnByValue": true}
	return fmt.Sprint(b.call("Runtime.evaluate", params).Result.Value)
}

// expect waits until an expression has the wanted value.
func (b *browser) expect(expression, want string) {
	b.Helper()
	quoted, _ := json.Marshal(want)
	got := b.value(fmt.Sprintf(`new Promise(done => {
		const end = Date.now() + 30000, look = () => {
			const got = String(%s);
			got === %s || Date.now() > end ? done(got) : setTimeout(look, 10);
		};
		look();
	})`, expression, quoted))
	if got != want {
		b.Fatalf("%s is %q, want %q; the browser said %s", expression, got, want, b.troubles)
	}
}

func (b *browser) open(path string) {
	b.Helper()
	b.call("Page.navigate", object{"url": "about:blank"})
	b.call("Page.navigate", object{"url": "file://" + path})
	b.expect("document.body?.dataset.ready", "true")
}

func (b *browser) resize(width, height int) {
	b.call("Emulation.setDeviceMetricsOverride", object{"width": width, "height": height, "deviceScaleFactor": 1, "mobile": width < 600})
}

func (b *browser) write(text string) { b.call("Input.insertText", object{"text": text}) }

func (b *browser) press(keys ...string) {
	for _, key := range keys {
		code := map[string]int{"Tab": 9, "Enter": 13, "ArrowDown": 40}[key]
		text := map[string]string{"Enter": "\r", "/": "/"}[key]
		b.call("Input.dispatchKeyEvent", object{"type": "keyDown", "key": key, "windowsVirtualKeyCode": code, "text": text})
		b.call("Input.dispatchKeyEvent", object{"type": "keyUp", "key": key, "windowsVirtualKeyCode": code})
	}
}

func (b *browser) click(selector string) {
	b.Helper()
	var x, y float64
	_, err := fmt.Sscan(b.value(fmt.Sprintf(
		"(node => { node.scrollIntoView({block: 'center'}); const box = node.getClientRects()[0]; return `${box.x + 3} ${box.y + box.height / 2}` })($(%q))",
		selector)), &x, &y)
	clitest.Check(b, err)
	for _, kind := range []string{"mousePressed", "mouseReleased"} {
		b.call("Input.dispatchMouseEvent", object{"type": kind, "x": x, "y": y, "button": "left", "clickCount": 1})
	}
}
