package jsonutil

import "testing"

func TestValuesKeepTheirSpelling(t *testing.T) {
	const text = `[9007199254740993,1.50,"<&>"]`
	if value, err := Decode([]byte(text)); err != nil || string(Must(value)) != text {
		t.Errorf("got %v, %v", value, err)
	}
	if _, err := Decode([]byte(`1 2`)); err == nil {
		t.Error("trailing text was accepted")
	}
}

func TestObjectKeepsItsOrder(t *testing.T) {
	object := ParseObject([]byte(`{"z":1,"a\"":2,"m":3}`))
	object.Set("z", Array(nil))
	object.Set("b", object.Get("m"))
	object.Delete("m")
	if got := string(object.JSON()); got != `{"z":[],"a\"":2,"b":3}` {
		t.Errorf("got %s", got)
	}
}

func TestDepthSkipsStrings(t *testing.T) {
	if got := Depth(`{"a":"[[\"[[","b":[[]],"c":[]}`); got != 3 {
		t.Errorf("got %d", got)
	}
}
