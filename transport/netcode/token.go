package netcode

import (
	"bytes"
	"crypto/cipher"
	"errors"
	"fmt"
	"net/netip"
	"time"

	"golang.org/x/crypto/chacha20poly1305"
)

// Sizes that the standard fixes.
const (
	TokenBytes    = 2048
	UserDataBytes = 256
	MaxServers    = 32

	keyBytes        = chacha20poly1305.KeySize
	tokenNonceBytes = chacha20poly1305.NonceSizeX
	privateBytes    = 1024 // sealed
	requestBytes    = 1 + len(version) + 8 + 8 + tokenNonceBytes + privateBytes

	addressIPv4 = 1
	addressIPv6 = 2
)

// A TokenID tells tokens apart. It is no secret: every connection request shows it.
type TokenID [tagBytes]byte

// UserData is what a token's issuer tells the server about the client, who cannot read it.
type UserData [UserDataBytes]byte

// A Token lets one client connect once. It holds the connection's keys in clear, so it is a secret.
type Token struct {
	ProtocolID       uint64
	Created, Expires time.Time // expiry limits connecting, not a running connection
	Route
	// Note is text for the client, kept in the padding, which other implementations skip. Like
	// everything outside the private part, it is not authenticated.
	Note []byte

	nonce   [tokenNonceBytes]byte
	private [privateBytes]byte
}

// Route is how to reach the server. A token holds it twice: in clear, and in its private part.
type Route struct {
	Timeout time.Duration // of silence, in whole seconds; negative for never
	Servers []netip.AddrPort

	clientKey, serverKey [keyBytes]byte // each seals what its owner sends
}

// grant is the private part of a token.
type grant struct {
	clientID uint64
	Route
	userData UserData
}

// ID identifies the token.
func (t *Token) ID() TokenID { return TokenID(t.private[privateBytes-tagBytes:]) }

// Marshal encodes the token as TokenBytes bytes.
func (t *Token) Marshal() ([]byte, error) {
	data := le.AppendUint64([]byte(version), t.ProtocolID)
	data = le.AppendUint64(le.AppendUint64(data, uint64(t.Created.Unix())), uint64(t.Expires.Unix()))
	data = append(append(data, t.nonce[:]...), t.private[:]...)
	data = append(t.append(data), t.Note...)
	if len(data) > TokenBytes {
		return nil, fmt.Errorf("a note of %d bytes does not fit in a connect token", len(t.Note))
	}
	return pad(data, TokenBytes), nil
}

// ParseToken reads and checks a token.
func ParseToken(data []byte) (*Token, error) {
	if len(data) != TokenBytes {
		return nil, fmt.Errorf("a connect token has %d bytes, and this has %d", TokenBytes, len(data))
	}
	r := bytes.NewBuffer(data)
	if got := r.Next(len(version)); string(got) != version {
		return nil, fmt.Errorf("a connect token starts with %q, and this starts with %q", version, got)
	}
	t := &Token{ProtocolID: le.Uint64(r.Next(8))}
	created := le.Uint64(r.Next(8))
	expires := le.Uint64(r.Next(8))
	if created > expires {
		return nil, errors.New("the connect token expires before it was made")
	}
	t.Created = time.Unix(int64(created), 0)
	t.Expires = time.Unix(int64(expires), 0)
	copy(t.nonce[:], r.Next(tokenNonceBytes))
	copy(t.private[:], r.Next(privateBytes))
	if err := t.read(r); err != nil {
		return nil, err
	}
	t.Note = bytes.Clone(bytes.TrimRight(r.Bytes(), "\x00"))
	return t, nil
}

// seal fills in the private part.
func (t *Token) seal(key cipher.AEAD, clientID uint64, userData *UserData) {
	plain := append(t.append(le.AppendUint64(nil, clientID)), userData[:]...)
	key.Seal(t.private[:0], t.nonce[:], pad(plain, privateBytes-tagBytes), t.associatedData())
}

func (t *Token) associatedData() []byte {
	return le.AppendUint64(le.AppendUint64([]byte(version), t.ProtocolID), uint64(t.Expires.Unix()))
}

// request is the packet that opens a handshake.
func (t *Token) request() []byte {
	packet := append([]byte{byte(typeRequest)}, t.associatedData()...)
	return append(append(packet, t.nonce[:]...), t.private[:]...)
}

// openRequest checks a request, cheapest test first. It overwrites the packet.
func openRequest(packet []byte, key cipher.AEAD, protocolID uint64, now time.Time) (*grant, *tokenUse, Drop) {
	const protocolAt, expiresAt, nonceAt = 1 + len(version), 9 + len(version), 17 + len(version)
	switch {
	case len(packet) != requestBytes:
		return nil, nil, DropMalformed
	case string(packet[1:protocolAt]) != version:
		return nil, nil, DropVersion
	case le.Uint64(packet[protocolAt:]) != protocolID:
		return nil, nil, DropProtocol
	case le.Uint64(packet[expiresAt:]) <= uint64(now.Unix()):
		return nil, nil, DropExpired
	}
	id := TokenID(packet[requestBytes-tagBytes:])
	nonce, private := packet[nonceAt:][:tokenNonceBytes], packet[nonceAt+tokenNonceBytes:]
	plain, err := key.Open(private[:0], nonce, private, packet[1:nonceAt])
	if err != nil {
		return nil, nil, DropForged
	}
	r := bytes.NewBuffer(plain)
	g := &grant{clientID: le.Uint64(r.Next(8))}
	if err := g.read(r); err != nil {
		return nil, nil, DropMalformed
	}
	copy(g.userData[:], r.Next(UserDataBytes))
	return g, &tokenUse{id: id, expires: time.Unix(int64(le.Uint64(packet[expiresAt:])), 0)}, accepted
}

func (r *Route) append(dst []byte) []byte {
	dst = le.AppendUint32(le.AppendUint32(dst, uint32(r.Timeout/time.Second)), uint32(len(r.Servers)))
	for _, server := range r.Servers {
		ip := server.Addr().AsSlice()
		kind := byte(addressIPv4)
		if server.Addr().Is6() {
			kind = addressIPv6
			swapPairs(ip)
		}
		dst = le.AppendUint16(append(append(dst, kind), ip...), server.Port())
	}
	return append(append(dst, r.clientKey[:]...), r.serverKey[:]...)
}

// read needs no length checks: the longest route fits in both halves of a token.
func (r *Route) read(data *bytes.Buffer) error {
	r.Timeout = time.Duration(int32(le.Uint32(data.Next(4)))) * time.Second
	count := le.Uint32(data.Next(4))
	if count < 1 || count > MaxServers {
		return fmt.Errorf("a connect token names 1 to %d servers, and this names %d", MaxServers, count)
	}
	for range count {
		var ip []byte
		switch kind := data.Next(1)[0]; kind {
		case addressIPv4:
			ip = data.Next(4)
		case addressIPv6:
			ip = bytes.Clone(data.Next(16))
			swapPairs(ip)
		default:
			return fmt.Errorf("the connect token has an address of unknown type %d", kind)
		}
		addr, _ := netip.AddrFromSlice(ip)
		r.Servers = append(r.Servers, netip.AddrPortFrom(addr.Unmap(), le.Uint16(data.Next(2))))
	}
	copy(r.clientKey[:], data.Next(keyBytes))
	copy(r.serverKey[:], data.Next(keyBytes))
	return nil
}

// timedOut reports whether a silence since last is too long.
func (r *Route) timedOut(last, now time.Time) bool {
	return r.Timeout >= 0 && now.Sub(last) >= r.Timeout
}

// swapPairs turns network order into the standard's eight little-endian groups, and back.
func swapPairs(ip []byte) {
	for i := 0; i < len(ip); i += 2 {
		ip[i], ip[i+1] = ip[i+1], ip[i]
	}
}

func pad(data []byte, size int) []byte { return append(data, make([]byte, size-len(data))...) }
