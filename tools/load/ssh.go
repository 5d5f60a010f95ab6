package load

import (
	"context"
	"crypto/ed25519"
	"encoding/pem"
	"errors"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"

	"golang.org/x/crypto/ssh"

	"github.com/arenad/arenad/internal/system/scratch"
)

// stream is a remote command's input and output. It closes by itself when its context ends.
type stream struct {
	io.Reader
	io.Writer
	close func() error
}

func (s stream) Close() error { return s.close() }

// DialSSH runs a command, or else a terminal, with a throwaway key. That key is all there is to steal,
// so the host's is not checked.
func DialSSH(ctx context.Context, address, user, command string) (s io.ReadWriteCloser, err error) {
	_, key, err := ed25519.GenerateKey(nil)
	if err != nil {
		return s, err
	}
	signer, err := ssh.NewSignerFromKey(key)
	if err != nil {
		return s, err
	}
	conn, err := new(net.Dialer).DialContext(ctx, "tcp", address)
	if err != nil {
		return s, err
	}
	context.AfterFunc(ctx, func() { _ = conn.Close() })
	client, channels, requests, err := ssh.NewClientConn(conn, address, &ssh.ClientConfig{
		User: user, Auth: []ssh.AuthMethod{ssh.PublicKeys(signer)}, HostKeyCallback: ssh.InsecureIgnoreHostKey(),
	})
	if err != nil {
		return s, err
	}
	session, err := ssh.NewClient(client, channels, requests).NewSession()
	if err != nil {
		return s, err
	}
	in, inErr := session.StdinPipe()
	out, outErr := session.StdoutPipe()
	if command == "" {
		err = errors.Join(session.RequestPty("xterm-256color", 30, 100, nil), session.Shell())
	} else {
		err = session.Start(command)
	}
	return stream{out, in, conn.Close}, errors.Join(inErr, outErr, err)
}

// DialOpenSSH does the same with the ssh program, which can compress.
func DialOpenSSH(ctx context.Context, address, user, command string) (s io.ReadWriteCloser, err error) {
	host, port, err := net.SplitHostPort(address)
	if err != nil {
		return s, err
	}
	dir, err := scratch.New("")
	if err != nil {
		return s, err
	}
	defer func() {
		if err != nil {
			dir.Remove()
		}
	}()
	keyFile := filepath.Join(dir.Path, "key")
	if err := writeNewKey(keyFile); err != nil {
		return s, err
	}
	cmd := exec.CommandContext(ctx, "ssh", "-F", os.DevNull, "-T", "-p", port, "-i", keyFile, "-l", user,
		"-oIdentitiesOnly=yes", "-oBatchMode=yes", "-oLogLevel=ERROR",
		"-oStrictHostKeyChecking=no", "-oUserKnownHostsFile="+os.DevNull, "--", host, command)
	cmd.Stderr = os.Stderr
	in, inErr := cmd.StdinPipe()
	out, outErr := cmd.StdoutPipe()
	return stream{out, in, func() error {
		_ = cmd.Process.Kill() // it may have ended
		_ = cmd.Wait()
		dir.Remove()
		return nil
	}}, errors.Join(inErr, outErr, cmd.Start())
}

func writeNewKey(path string) error {
	_, key, err := ed25519.GenerateKey(nil)
	if err != nil {
		return err
	}
	block, err := ssh.MarshalPrivateKey(key, "")
	if err != nil {
		return err
	}
	return os.WriteFile(path, pem.EncodeToMemory(block), 0o600)
}
