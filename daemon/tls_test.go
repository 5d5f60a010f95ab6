package daemon

import (
	"os"
	"testing"
	"testing/synctest"
	"time"

	"go.uber.org/zap"

	"github.com/arenad/arenad/internal/testkit/testenv"
)

func TestARenewedCertificateIsUsedAndABrokenOneIsNot(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		files := &certificateFiles{cert: t.TempDir() + "/cert", key: t.TempDir() + "/key", log: zap.NewNop()}
		testenv.WriteCertificate(t, files.cert, files.key)
		if err := files.read(); err != nil {
			t.Fatal(err)
		}
		renewed := testenv.WriteCertificate(t, files.cert, files.key)
		for _, when := range []string{"after the renewal", "with the key gone"} {
			time.Sleep(rereadEvery + time.Second)
			if current, err := files.get(nil); err != nil || !current.Leaf.Equal(renewed) {
				t.Error("the wrong certificate", when)
			}
			_ = os.Remove(files.key)
		}
	})
}
