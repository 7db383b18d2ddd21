package service

import "testing"

func TestLintFindsLookAlikesAtTheirLine(t *testing.T) {
	advice := adviceOn(t, goProject("// DeleteUser deletes a user.\nfunc DeleteUser() {}\n\n// RemoveUser removes a user's account.\nfunc RemoveUser() {}"))
	if found := advice.Findings; len(found) != 1 || found[0].Rule != "look-alike" || found[0].Span == nil || found[0].Span.Line != 4 {
		t.Errorf("got %+v", found)
	}
}
